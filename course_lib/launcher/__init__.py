"""The `khutwa` command, and what it adds to the Jupyter server and its kernels."""
