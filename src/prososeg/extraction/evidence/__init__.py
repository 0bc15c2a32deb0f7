"""The default model's own features. Each name starts with its cue, such as `pause_` or `words_`.

`rule_punctuation` is no feature: it is added to the log-odds that the trees give.
"""
