from course_lib.launcher.command import main

main()
