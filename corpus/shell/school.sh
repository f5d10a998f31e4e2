#!/usr/bin/env bash
# A computing teacher's practice exercises.
set -euo pipefail
umask 022
mkdir -p lessons/week{1,2,3,4} exercises/{python,c,shell} exercises/python/__pycache__ \
  submissions/{amara,bruno,chen,dalia} marks data logs media web archive scratch outbox .drafts
w() { local f=$1; shift; printf '%s\n' "$@" > "$f"; }
w README.md '# Computing practice' '' 'Exercises for the autumn term.' 'Hand in your work by Friday.' '' '## Layout' 'Each lesson has notes.' 'TODO: describe the marks folder'
w syllabus.txt 'Autumn term syllabus' '' 'Week 1: files and folders' 'Week 2: variables and loops' 'Week 3: functions and recursion' 'Week 4: sorting and searching' '' 'Homework is due every Friday.' 'Late homework loses 5 marks.' 'The exam lasts 90 minutes and covers every topic that was taught during the whole of the term.' 'Questions go to teacher@example.com' 'Room bookings go to office@example.org'
w 'parents evening.txt' 'Parents evening is in room 12.' 'Bring the marks.'
w fruits.txt pear apple banana apple cherry mango pear apple kiwi fig lemon banana
w numbers.txt 42 7 19 100 3 56 7 88 23 61 12 250
w words.txt algorithm array binary boolean byte compiler function kernel level loop pointer queue radar recursion stack variable
w class_a.txt amara bruno chen dalia emeka farah
w class_b.txt chen farah goran hana ivo jules
w poem.txt 'The little loop went round and round' 'and never found the end' '' '' 'The  stack grew tall   above the ground  ' 'with no return to send' '' 'A Bug was hiding in the code' 'the bug was hard to see' 'so print the value, ease the load' 'and set the program free'
w prereqs.txt 'variables loops' 'loops functions' 'functions recursion' 'recursion sorting'
w sizes.txt 12K 3M 900 1G 450K 28M
printf 'Typed on Windows\r\nSecond line\r\nThird line\r\n' > dos.txt
printf 'caf\xe9 na\xefve\n' > latin1.txt
printf 'Well done, you decoded it\n' | base64 > puzzle.b64
w accounts.txt 'amara:x:2001:300:Amara:/home/amara:/bin/bash' 'bruno:x:2004:300:Bruno:/home/bruno:/bin/sh' 'chen:x:2002:301:Chen:/home/chen:/bin/bash' 'dalia:x:2003:301:Dalia:/home/dalia:/bin/zsh'
w lab.conf '# lab settings' 'room=12' 'seats=24' '' '# printing' 'printer=laser1' 'quota=50'
w .classrc 'TERM_NAME=autumn' 'GROUP=10B'
w .drafts/exam.txt 'Question 1: define recursion' 'Question 2: trace the loop'
w lessons/week1/notes.md '# Files' 'A folder holds files.' 'Homework: draw a tree.'
w lessons/week2/notes.md '# Loops' 'A loop repeats steps.' '' 'Use a while loop to wait.' 'TODO: add a diagram'
w lessons/week3/notes.md '# Functions' 'Recursion needs a base case.' 'Try recursion on a list.' 'Homework: factorial.'
w lessons/week4/notes.md '# Sorting' 'Bubble sort uses a nested loop.'
w lessons/week1/quiz.txt 'What is a path?' 'What is a folder?'
w lessons/week2/quiz.txt 'What is a loop?' 'What is a variable?' 'When does a loop stop?'
w lessons/week2/quiz.txt.bak 'What is a loop?'
w 'lessons/week3/extra reading.txt' 'See https://example.com/recursion' 'and https://example.org/stacks'
w exercises/python/hello.py 'print("Hello, class")'
w exercises/python/fizzbuzz.py '# TODO: handle fifteen' 'def fizz(n):' '    return "Fizz" if n % 3 == 0 else n' '' 'for i in range(1, 16):' '    print(fizz(i))'
w exercises/python/primes.py 'import math' 'import sys' '' 'def is_prime(n):' '    # FIXME: one is not prime' '    return all(n % d for d in range(2, math.isqrt(n) + 1))' '' 'print(is_prime(int(sys.argv[1])))'
w exercises/python/__pycache__/primes.pyc 'stale bytecode'
printf '#include <stdio.h>\n#include "sum.h"\nint main(void) {\n\tprintf("%%d", sum(2, 3));\n\treturn 0;\n}\n' > exercises/c/main.c
printf '#include "sum.h"\n/* TODO: overflow */\nint sum(int a, int b) {\n\treturn a + b;\n}\n' > exercises/c/sum.c
w exercises/c/sum.h 'int sum(int a, int b);'
w exercises/shell/greet.sh '#!/bin/bash' 'echo hello'
w exercises/shell/count.sh '#!/bin/sh' '# count to five' 'seq 5'
w submissions/amara/task1.py 'import math' 'print(math.pi)'
w submissions/amara/task2.py 'def double(n):' '    return n * 2' 'print(double(4))'
cp submissions/amara/task1.py submissions/bruno/task1.py
: > submissions/bruno/task2.py
w submissions/chen/task1.py 'import random' '# TODO: finish' 'print(3.14)' 'print(random.random())'
w submissions/chen/ESSAY.TXT 'My essay on recursion.'
w 'submissions/chen/task1.py~' 'print(3)'
w marks/grades.csv 'name,class,quiz,exam' 'amara,A,18,91' 'bruno,A,9,48' 'chen,B,15,77' 'dalia,A,12,64' 'goran,B,7,39' 'hana,B,20,85' 'ivo,B,11,58'
w marks/contacts.csv 'name,email' 'amara,amara@example.com' 'bruno,bruno@example.org' 'chen,chen@example.com' 'hana,hana@example.net'
printf '%s\t%s\t%s\n' name present absent amara 28 2 bruno 21 9 chen 30 0 dalia 25 5 > marks/attendance.tsv
w data/students.json '[{"name":"amara","year":10,"club":"robotics"},{"name":"bruno","year":11,"club":"chess"},{"name":"chen","year":10,"club":"robotics"}]'
w data/course.json '{"title":"Computing","room":{"number":12,"seats":24},"topics":["files","loops","sorting"]}'
w data/matrix.txt '1 2 3' '4 5 6' '7 8 9'
w logs/lab.log '2024-09-02 09:00:11 INFO amara logged in' '2024-09-02 09:02:40 INFO bruno logged in' '2024-09-02 09:15:03 WARN bruno quota nearly full' '2024-09-02 09:31:27 ERROR bruno printer jammed' '2024-09-03 10:01:09 INFO chen logged in' '2024-09-03 10:20:45 ERROR chen compile failed' '2024-09-03 10:48:00 INFO chen logged out' '2024-09-04 11:05:32 INFO bruno logged in'
w logs/access.log '192.0.2.10 GET /index.html 200 512' '192.0.2.11 GET /quiz.html 200 840' '192.0.2.10 GET /answers.html 404 90' '192.0.2.12 POST /submit 500 35' '192.0.2.10 GET /quiz.html 200 840' '192.0.2.11 GET /quiz.html 304 0'
printf '%s\n' '2024-06-10 08:00:00 INFO ivo logged in' '2024-06-10 08:30:00 ERROR ivo disk full' | gzip -n > logs/summer.log.gz
: > logs/printer.log
w web/index.html '<html>' '<title>Computing club</title>' '<a href="quiz.html">Quiz</a>' '</html>'
w web/quiz.html '<html>' '<title>Quiz</title>' '<p>Pick a colour</p>' '</html>'
w web/style.css 'body { color: navy; }'
w scratch/try.tmp 'testing'
: > scratch/blank.tmp
truncate -s 2000000 media/intro.mp4
truncate -s 640K lessons/week1/slides.pdf
truncate -s 310K lessons/week4/slides.pdf
truncate -s 180K media/whiteboard.jpg
truncate -s 75K media/Robot.JPG
truncate -s 33K media/flowchart.png
truncate -s 14K exercises/c/sum.o
tar --sort=name --mtime='2024-01-15 12:00Z' --owner=0 --group=0 --numeric-owner -cf - web | gzip -n > archive/lastyear.tar.gz
md5sum fruits.txt numbers.txt > checksums.md5
ln -s lessons/week4 current
ln -s lessons/week0/plan.txt oldplan
chmod 755 exercises/shell/greet.sh
chmod 600 marks/grades.csv .drafts/exam.txt
chmod 640 marks/contacts.csv
chmod 444 syllabus.txt
chmod 666 scratch/try.tmp
chmod 777 submissions/bruno/task1.py
chmod 700 .drafts
ages=(3 41 12 130 18 220 4 48 75 410 23)
i=0
while IFS= read -r f; do
  touch -d "${ages[i % 11]} days ago $((i * 13 + 60)) minutes ago" "$f"
  i=$((i + 1))
done < <(find . -type f | LC_ALL=C sort)
touch -d '5 hours ago' logs/lab.log
touch -d '10 minutes ago' scratch/try.tmp
