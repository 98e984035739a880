"""What `run.py` needs before anything is installed. Only Python's own library may be imported here."""
