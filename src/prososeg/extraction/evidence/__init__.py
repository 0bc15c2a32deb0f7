"""The default model's own features. Each name starts with its cue, such as `pause_` or `words_`."""
