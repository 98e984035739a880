"""Name the cause of a failed install. No catalog can be read yet, so each message holds both languages."""

import platform
import re
import subprocess
import sys
from pathlib import Path

from tools.install.targets import PYTHONS, is_newer_than_the_pins

Message = tuple[str, str]

NO_NETWORK = (
    "The packages could not be reached. Check your connection to the internet, and run the same command again.",
    "تعذّر الوصول إلى الحزم. تحقّق من اتصالك بالإنترنت، ثم أعد تشغيل الأمر نفسه.",
)
CERTIFICATE = (
    "The packages' server could not be trusted. Check the computer's date, and sign in to the network if it asks.",
    "تعذّر التحقق من شهادة خادم الحزم. تأكّد من صحة تاريخ الحاسوب، وسجّل دخولك إلى الشبكة إن كانت تطلب ذلك.",
)
FULL_DISK = (
    "The disk is full. Free 1 GB, and run the same command again.",
    "القرص ممتلئ. وفّر فيه 1 غيغابايت على الأقل، ثم أعد تشغيل الأمر نفسه.",
)
NO_PERMISSION = (
    "A file could not be written. Close the course if it is running, or copy it to a folder of your own.",
    "تعذّرت كتابة أحد الملفات. أغلق الدورة إن كانت تعمل، أو انسخها إلى مجلد خاص بك، مثل «المستندات».",
)
LONG_PATH = (
    "The path of this folder is too long for Windows. Move it to a short one, such as C:\\khutwa",
    "مسار هذا المجلد أطول مما يقبله Windows. انقله إلى مسار قصير، مثل C:\\khutwa",
)
NO_VENV = (
    "This Python lacks its venv module. On Debian or Ubuntu, run: sudo apt install python3-venv",
    "الوحدة venv غير مثبّتة. لتثبيتها في Debian أو Ubuntu نفّذ: sudo apt install python3-venv",
)
TOO_NEW = (
    "Python {python} is too new: some packages are not ready for it. Install Python {newest}, and run: {command}",
    "بعض الحزم لا تدعم بايثون {python} بعد. ثبّت بايثون {newest}، ثم نفّذ: {command}",
)
NO_WHEEL = (
    "A package was not found for Python {python} on {machine}. Install a 64-bit Python from python.org; on Windows on "
    "Arm, choose 3.12 to 3.14. A Mac needs macOS 12 or later. If pip is set to a mirror, the mirror may lack it.",
    "لم نجد إحدى الحزم لبايثون {python} على {machine}. ثبّت بايثون بنسخة 64 بت من موقع python.org، واختر في Windows على "
    "معالج Arm إصدارًا من 3.12 إلى 3.14. وفي أجهزة Mac يلزم macOS 12 أو أحدث. وإن كان pip مضبوطًا على خادم بديل فلعلّ "
    "الحزمة ليست فيه.",
)
OTHER_WHEELS = (
    "The packages in this folder lack what Python {python} on {machine} needs. Connect to the internet, or ask for a "
    "copy that suits your computer. It was packed for: {packed}",
    "الحزم المرفقة لا تكفي بايثون {python} على {machine}. اتصل بالإنترنت وأعد المحاولة، أو اطلب نسخة تناسب حاسوبك. "
    "فقد أُعدّت هذه النسخة لما يلي: {packed}",
)
INTERRUPTED = (
    "The install was stopped. Run the same command again to finish it.",
    "أُوقف التثبيت. أعد تشغيل الأمر نفسه لإكماله.",
)
UNKNOWN = (
    "The install did not finish, for the reason above. Try again; if it recurs, show these lines to your teacher.",
    "لم يكتمل التثبيت، والسبب مذكور أعلاه. أعد المحاولة، فإن تكرّر الخطأ فاعرض هذه الأسطر على مدرّسك.",
)

# By error numbers and the installers' own words, because the system's words change with its language.
SIGNS = {
    FULL_DISK: r"(Errno|os error) (28|69|122)\b|(WinError|os error) 112\b",
    CERTIFICATE: r"CERTIFICATE_VERIFY_FAILED|invalid peer certificate|SSL(CertVerification)?Error|[Cc]ertificate verif",
    NO_NETWORK: r"Connect(ion|Timeout)Error|NameResolutionError|ProxyError|ReadTimeout|error sending request"
    r"|[Ff]ailed to (connect|resolve)|[Cc]onnection.(failed|broken)|timed out",
    NO_PERMISSION: r"(Errno|os error) (13|30)\b|WinError (5|32)\b",
    NO_WHEEL: r"No matching distribution|No solution found",
}


class InstallFailed(Exception):
    def __init__(self, message: Message, details: str = "", **values: object) -> None:
        super().__init__("\n".join([details, *(line.format(**values) for line in message)]).strip())


def diagnosed(error: Exception, version: tuple[int, int], wheels: Path | None) -> InstallFailed:
    cause, details = cause_of(error), ""
    packed = (
        "".join(file.read_text(encoding="utf-8") for file in wheels.glob("packed-for.txt")).strip() if wheels else ""
    )
    if cause == NO_NETWORK and packed:
        cause = OTHER_WHEELS
    elif cause == NO_WHEEL and is_newer_than_the_pins(version):
        cause = TOO_NEW
    elif cause in (NO_WHEEL, NO_PERMISSION, UNKNOWN):  # The installer's last words name the package or the file.
        details = "\n".join(
            line[:200] for line in _report(error).strip().splitlines()[-6 if cause == UNKNOWN else -1 :]
        )
    machine = f"{platform.system()} {platform.machine()}" + " (32-bit)" * (sys.maxsize < 2**32)
    python = ".".join(map(str, version))
    command = f"py -{PYTHONS[-1]} run.py" if sys.platform == "win32" else f"python{PYTHONS[-1]} run.py"
    return InstallFailed(
        cause, details, python=python, newest=PYTHONS[-1], command=command, machine=machine, packed=packed
    )


def cause_of(error: Exception) -> Message:
    return next((cause for cause, sign in SIGNS.items() if re.search(sign, _report(error))), UNKNOWN)


def _report(error: Exception) -> str:
    return error.output if isinstance(error, subprocess.CalledProcessError) else str(error)
