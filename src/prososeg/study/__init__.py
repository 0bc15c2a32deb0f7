"""Evaluation, feature selection and the cross-language comparison."""
