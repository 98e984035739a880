# -*- coding: utf-8 -*-
"""Start Khutwa: `python run.py`. The first run installs what the course needs, into `.venv`.

python run.py [--lang ar|en] [--dir FOLDER] [--port N] [--no-browser]
python run.py present | demo | solutions | doctor | pack    for instructors
python run.py test | lint | build | site | bench            for authors
python run.py --help                                        the other commands
"""

# Any Python, even 2.7, must be able to read this file, so that it can be told that it is too old.
import os
import sys

TOO_OLD = """This is Python {0}.{1}, which is too old. Install Python 3.11 or newer from python.org, and run it again.
الإصدار {0}.{1} من بايثون قديم. ثبّت الإصدار 3.11 أو أحدث من موقع python.org ثم أعد المحاولة.
"""

if __name__ == "__main__":
    if sys.version_info < (3, 11):
        message = TOO_OLD.format(*sys.version_info)
        os.write(2, message if isinstance(message, bytes) else message.encode("utf-8"))
        sys.exit(1)

    from tools.install.commands import main

    main(sys.argv[1:])
