"""`python run.py bench`: time what a user touches, each beside its peer or floor in the same run."""
