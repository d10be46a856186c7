"""What a notebook's kernel needs in order to give the same outputs on every run."""

REPRODUCIBLE_ENVIRONMENT = {
    "ERMLIB_STATIC_SLIDERS": "1",  # a saved widget shows nothing without its kernel
    "TQDM_DISABLE": "1",  # whether a progress bar appears depends on the machine's speed
}
