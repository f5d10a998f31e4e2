#!/usr/bin/env bash
# The practice folder of a Linux course: texts, tables, scripts, links and one archive.
set -euo pipefail
umask 022

mkdir -p lessons/week1 lessons/week2/extra scripts data logs images backup inbox scratch src
put() { local file=$1; shift; printf '%s\n' "$@" > "$file"; }

put README 'Practice folder for the Linux course.' 'Work through the lessons in order.' 'Ask mira if you are stuck.'
put poem.txt 'The tower stands above the bay' 'and counts the ships at break of day' '' \
  'The keeper climbs the winding stair' 'with salt and lamplight in his hair' '' '' \
  'Two towers fell in years of rain' 'but one Tower was raised again' 'The gulls go round and round the light' \
  'and no one rings the bell at night' '' 'So ends the song' 'good night'
put fruits.txt pear apple banana apple Cherry fig fig mango banana apple kiwi watermelon
put names.txt 'mira' 'otto' 'anna' 'jonas' 'lev' 'beatrix' 'kim' 'sana'
put numbers.txt 42 7 19 100 3 56 7 250 81 12
put monday.txt anna jonas kim mira otto
put tuesday.txt anna beatrix kim lev otto sana
put draft.txt 'A shell reads commands.' 'It runs teh programs you name.' 'Pipes join teh output to teh input.' 'Files live in folders.'
put final.txt 'A shell reads commands.' 'It runs the programs you name.' 'Pipes join the output to the input.' 'Files live in folders.' 'Practice every day.'
put spaces.txt '   one   two  three' 'four     five   ' '  six seven  '
put contacts.txt 'mira mira@example.com 555-0142' 'otto otto@example.org 555-0177' 'lev has no address' 'kim kim@example.com'
put settings.conf '# course server' 'host=lab.example.com' 'port=8080' '' '# limits' 'timeout=30' 'debug=false'
put 'my notes.txt' 'TODO read about links' 'done: permissions'
put .profile_sample 'export EDITOR=nano' 'umask 022'
printf 'first line\r\nsecond line\r\n' > dos.txt
: > blank.txt
put lessons/week1/intro.md '# Introduction' 'The kernel talks to the hardware.' 'The shell talks to you.'
put lessons/week1/paths.md '# Paths' 'An absolute path starts at the root.' 'TODO add a picture'
put lessons/week2/pipes.md '# Pipes' 'The shell joins programs with pipes.' 'The kernel buffers the data.' 'Try it.'
put lessons/week2/extra/quiz.TXT 'What does the kernel do?' 'What is an inode?'
put scripts/hello.sh '#!/bin/bash' 'echo "Hello, class"'
put scripts/greet.sh '#!/bin/bash' '# greets its argument' "echo \"Welcome, \$1\""
put scripts/tidy.sh '#!/bin/sh' '# TODO really tidy' 'echo tidy'
chmod 755 scripts/hello.sh scripts/greet.sh
put data/grades.csv name,group,score mira,A,91 otto,B,67 anna,A,78 jonas,C,55 lev,B,84 kim,A,72
put data/accounts.txt 'mira:x:1001:/home/mira:/bin/bash' 'otto:x:1004:/home/otto:/bin/sh' 'lev:x:998:/home/lev:/bin/bash' 'kim:x:1002:/home/kim:/bin/zsh'
printf 'pen\t12\t2\nbook\t3\t15\nlamp\t5\t30\n' > data/stock.tsv
put data/rooms.txt 'anna 101' 'kim 204' 'otto 310'
put data/desks.txt 'anna window' 'lev door' 'otto corner'
put data/sizes.txt 2G 512K 30M 4K 1M
put data/versions.txt 1.10.0 1.2.3 2.0.1 1.9.7
put data/months.txt Oct Feb Dec Jan Jul
put data/deps.txt 'wake wash' 'dress leave' 'wash dress'
printf 'well done\n' | base64 > data/message.b64
put logs/app.log '09:00 INFO started' '09:05 WARN disk slow' '09:10 ERROR cannot open file' '09:11 INFO retry' '09:20 ERROR timeout' '09:25 INFO error count reset' '09:30 INFO stopped'
put logs/access.log '192.0.2.1 GET /index 200' '192.0.2.7 GET /quiz 404' '192.0.2.1 POST /login 200' '192.0.2.9 GET /index 200' '192.0.2.1 GET /notes 500'
put logs/old.log '08:00 INFO installed' '08:02 ERROR no config'
printf 'term opened\nterm closed\n' | gzip -n > logs/history.gz
put src/main.c '#include "util.h"' 'int main(void) {' '    return twice(0);' '}'
put src/util.h 'static int twice(int n) { return 2 * n; }'
put inbox/a.tmp scrap
put inbox/b.tmp 'more scrap'
put inbox/letter.txt 'Dear class,' 'the exam is on Friday.'
put inbox/private.txt 'my marks are my own'
cp names.txt backup/names.bak
truncate -s 2M images/tower.jpg
truncate -s 300K images/bay.png
truncate -s 20K images/gull.JPG
chmod 600 inbox/private.txt
chmod 666 inbox/letter.txt
ln -s lessons/week2 current
ln -s poem.txt verse
ln -s gone.txt dangling
ln README backup/readme.hard
sha256sum names.txt numbers.txt > checks.sha256
find . -type f -exec touch -d '10 days ago' {} +
tar -czf backup/course.tar.gz lessons
touch -d '20 days ago' backup/course.tar.gz
touch -d '400 days ago' logs/old.log
touch -d '45 days ago' backup/names.bak
touch -d '5 days ago' draft.txt
touch -d '3 days ago' final.txt
touch -d '2 hours ago' logs/app.log
