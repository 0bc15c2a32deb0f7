"""Sentences from speech: audio and word timings in, sentences out."""
