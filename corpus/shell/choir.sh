#!/usr/bin/env bash
# A graduate student's laptop folder: thesis work and a choir.
set -euo pipefail
umask 022
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

put() { local f=$1; shift; printf '%s\n' "$@" > "$f"; }
blob() { printf '%s\n' "$1" > "$1"; truncate -s "$2" "$1"; }
as() {
  local who=$1 when=$2; shift 2
  GIT_AUTHOR_NAME=$who GIT_AUTHOR_EMAIL=$who@example.com GIT_AUTHOR_DATE="${when}T12:00:00+0000" \
    GIT_COMMITTER_NAME=$who GIT_COMMITTER_EMAIL=$who@example.com GIT_COMMITTER_DATE="${when}T12:00:00+0000" git "$@"
}

git init -q -b main
git config user.name mika
git config user.email mika@example.com
mkdir -p notes thesis/chapters thesis/figures scripts data/raw data/processed logs choir/lyrics choir/scores \
  recordings/rehearsals recordings/concert inbox backups outbox

put .gitignore 'recordings/' 'backups/' 'inbox/' 'logs/' '*.aux' '*.pyc' '.env' '.DS_Store'
put README.md '# Pitch drift in group singing' '' 'Thesis work and choir admin.' '' '## Layout' 'Scripts are in scripts, tables in data.' '' '## Links' 'https://example.org/lab' 'https://example.com/choir'
put todo.txt '[ ] email supervisor about chapter 3' '[x] book the chapel' '[ ] print scores for tenors' '[ ] URGENT renew ethics form' '' '[x] rerun pitch analysis' '[ ] collect dues' '[x] order folders' '[ ] urgent find an accompanist'
put notes/2024-09-12-meeting.md '# Supervisor meeting' '' 'Pilot looks fine.' 'TODO: recruit more basses' 'Deadline for the abstract is 2024-11-15.'
put notes/2024-10-03-meeting.md '# Supervisor meeting' '' 'Drift is larger without piano.' 'TODO: check vibrato outliers' 'Ethics renewal due 2024-12-01.'
put notes/2024-10-24-seminar.md '# Seminar on tuning' '' '' '' 'Just intonation may explain drift.  ' 'Ask about Vibrato rate. ' 'Slides: https://example.org/seminar/tuning'
put 'notes/reading list.txt' 'Tuning and temperament' 'Acoustics of the voice' 'Mixed models primer' '' 'Tuning and temperament' 'Choral blend review' 'Acoustics of the voice'
: > notes/ideas.md
put thesis/main.tex '\documentclass{report}' '\usepackage{graphicx}' '\usepackage{natbib}' '% \usepackage{todonotes}' '\begin{document}' '\input{chapters/intro}' '\input{chapters/methods}' '\input{chapters/results}' '\end{document}'
put thesis/chapters/intro.tex '\chapter{Introduction}' '\label{ch:intro}' 'Choirs drift in pitch \cite{drift2015}.' '% TODO motivate better' '\section{Background}' 'Blend affects the the tuning \cite{blend2019}.' '\section{Aims}' 'We ask why subjects go flat \cite{drift2015}.'
put thesis/chapters/methods.tex '\chapter{Methods}' '\label{ch:methods}' '\section{Sample}' 'Eight subjects sang one chorale.' '% old wording removed' '\section{Procedure}' 'All subjects wore a headset, and pitch was tracked frame by frame as described in earlier work \cite{tracker2008}.'
put thesis/refs.bib '@article{drift2015,' '  title = {Drift in unaccompanied singing},' '  year = {2015}' '}' '@book{blend2019,' '  title = {Choral blend},' '  year = {2019}' '}' '@inproceedings{tracker2008,' '  title = {A pitch tracker},' '  year = {2008}' '}' '@article{vibrato2021,' '  title = {Vibrato in ensembles},' '  year = {2021}' '}'
git add -A; as mika 2024-09-02 commit -qm 'Start thesis and notes'

put scripts/analyze.py '#!/usr/bin/env python3' 'import csv' 'import numpy as np' '' 'SAMPLE_RATE = 44100' '' 'def load(path):' '    return list(csv.DictReader(open(path)))' '' 'def drift(rows):' '    # TODO handle NA' '    return np.mean([float(r["drift"]) for r in rows])' '' 'print(drift(load("data/trials.csv")))'
put scripts/plot.py 'import csv' 'import matplotlib' '' 'def draw(rows):' $'\t# FIXME axis labels' $'\treturn rows'
put scripts/model.R 'library(lme4)' 'library(ggplot2)' 'set.seed(42)' 'd <- read.csv("data/trials.csv")' 'm <- lmer(drift ~ condition + (1 | subject), d)'
put scripts/backup.sh '#!/bin/sh' 'tar czf backups/notes.tar.gz notes'
put scripts/run_all.sh '#!/bin/sh' '# run the whole analysis' 'python3 scripts/analyze.py' 'Rscript scripts/model.R'
chmod 755 scripts/analyze.py scripts/backup.sh
put data/trials.csv 'subject,condition,drift,duration' 'S01,piano,-4.5,62' 'S01,acappella,-31.2,65' 'S02,piano,2.1,59' 'S02,acappella,-18.4,71' 'S03,piano,-7.8,60' 'S03,acappella,-44.9,74' 'S04,drone,5.6,58' 'S04,acappella,-22.3,68' 'S05,drone,-1.2,61' 'S06,piano,8.4,57'
printf '%s\t%s\t%s\t%s\n' subject age years_training hand S01 23 8 right S02 31 2 left S03 19 NA right S04 45 20 right S05 27 5 left S06 38 12 right S07 22 NA right S08 52 30 right > data/participants.tsv
put data/raw/s01.csv 'time,f0' '0.0,440.1' '0.5,439.2' '1.0,437.8' '1.5,436.0'
put data/raw/s02.csv 'time,f0' '0.0,220.4' '0.5,NA' '1.0,219.1'
put data/raw/s03.csv 'time,f0' '0.0,329.6' '0.5,328.0' '1.0,NA' '1.5,NA' '2.0,322.7'
cp data/raw/s01.csv data/raw/s01_copy.csv
put data/config.json '{"study":"pitch-drift","audio":{"sample_rate":44100,"channels":2,"format":"wav"},"filter":{"low_hz":80,"high_hz":1100},"excluded":["S07","S08"],"debug":true}'
git add -A; as mika 2024-09-18 commit -qm 'Add pilot data and analysis scripts'
git tag pilot

put choir/members.csv 'name,voice,email,joined,dues' 'wren,soprano,wren@example.com,2021,paid' 'lark,soprano,lark@example.org,2023,unpaid' 'finch,alto,finch@example.com,2019,paid' 'heron,bass,heron@example.org,2018,paid' 'pipit,tenor,pipit@example.com,2024,unpaid' 'swift,alto,,2022,paid' 'crane,bass,crane@example.com,2020,unpaid' 'tern,tenor,tern@example.org,2022,paid' 'dove,soprano,dove@example.com,2024,paid' 'ibis,alto,ibis@example.com,2023,unpaid' 'linnet,soprano,linnet@example.org,2017,paid'
put choir/expenses.csv 'date,category,item,amount' '2024-09-05,scores,Requiem copies,84.50' '2024-09-19,snacks,tea and biscuits,12.30' '2024-10-02,venue,chapel hire,150.00' '2024-10-10,snacks,apples,8.75' '2024-10-21,printing,posters,36.00' '2024-11-04,venue,hall deposit,200.00' '2024-11-12,scores,carol books,59.90'
put choir/attendance.csv 'date,name,status' '2024-10-01,wren,present' '2024-10-01,lark,absent' '2024-10-01,heron,present' '2024-10-01,pipit,late' '2024-10-08,wren,present' '2024-10-08,lark,absent' '2024-10-08,finch,present' '2024-10-08,crane,absent' '2024-10-15,wren,late' '2024-10-15,lark,present' '2024-10-15,heron,present' '2024-10-15,tern,present'
put choir/repertoire.json '[' '{"title":"Ave Verum","language":"Latin","minutes":4,"parts":["S","A","T","B"],"learned":true,"soloist":null},' '{"title":"Abendlied","language":"German","minutes":3,"parts":["S1","S2","A","T1","T2","B"],"learned":false,"soloist":null},' '{"title":"Shenandoah","language":"English","minutes":5,"parts":["T","B"],"learned":true,"soloist":"heron"},' '{"title":"Requiem","language":"Latin","minutes":36,"parts":["S","A","T","B"],"learned":false,"soloist":"wren"},' '{"title":"Greensleeves","language":"English","minutes":2,"parts":["S","A"],"learned":true,"soloist":null}' ']'
put choir/concert.json '{"title":"Winter Light","date":"2024-12-14","venue":{"name":"Old Chapel","seats":180},"tickets":{"adult":12,"student":6,"child":3}}'
put choir/mailing.txt wren@example.com lark@example.org finch@example.com Wren@example.com heron@example.org '' pipit@example.com lark@example.org crane@example.com friends@example.net
put choir/signup.txt wren finch heron dove tern lark
put choir/confirmed.txt heron wren dove ibis
put choir/setlist.txt 'Ave Verum' 'Greensleeves' 'Abendlied' 'INTERVAL' 'Shenandoah' 'Requiem'
put choir/invite.txt 'Dear NAME,' '' 'We rehearse on Tuesday at 19:00 in Room 12.' 'Bring a pencil on Tuesday.' '' 'The committee'
git add -A; as juno 2024-10-04 commit -qm 'Add choir roster and budget'
put choir/lyrics/ave_verum.txt 'Ave verum corpus' 'natum de Maria Virgine' '' 'vere passum immolatum' 'in cruce pro homine'
printf 'Bleib bei uns\ndenn es will Abend werden\nSch\366n ruhig singen\n' > choir/lyrics/abendlied.txt
printf '%s\r\n' 'Oh Shenandoah I long to see you' 'Away you rolling river' 'Oh Shenandoah I long to see you' 'Away we are bound away' > choir/lyrics/shenandoah.txt
blob 'choir/scores/Ave Verum SATB.pdf' 41000
blob 'choir/scores/Requiem full score.pdf' 130000
blob choir/scores/abendlied.pdf 23000
git add -A; as teo 2024-10-16 commit -qm 'Add lyrics and scores'
git branch winter-concert
put thesis/chapters/results.tex '\chapter{Results}' '\label{ch:results}' '\section{Drift}' 'Drift was 29 cents without piano.' '\includegraphics{figures/drift.png}' '% TODO add vibrato table'
blob thesis/figures/drift.png 15000
blob thesis/figures/vibrato.png 9000
put thesis/figures/setup.svg '<svg xmlns="http://www.w3.org/2000/svg"/>'
put notes/scratch.txt 'try a median filter'
git add -A; as mika 2024-10-28 commit -qm 'Draft results chapter'
as mika 2024-10-29 tag -a draft-1 -m 'First draft for supervisor'
git checkout -qb mixed-model
echo 'summary(m)' >> scripts/model.R
put scripts/bootstrap.R 'library(boot)'
git add -A; as mika 2024-11-01 commit -qm 'Try bootstrap intervals'
git checkout -q main
sed -i 's/44100/48000/' scripts/analyze.py
git rm -q notes/scratch.txt
git add -A; as mika 2024-11-06 commit -qm 'Fix sample rate and drop scratch notes'
echo '2024-11-18,printing,programmes,27.40' >> choir/expenses.csv
git add -A; as juno 2024-11-19 commit -qm 'Fix missing expense'
echo 'Encore' >> choir/setlist.txt
as mika 2024-11-20 stash push -qm 'encore idea'
echo 'Concert is in December.' >> README.md
git add README.md
echo 'Sessions lasted one hour.' >> thesis/chapters/methods.tex
echo '[ ] send poster to printer' >> todo.txt
put notes/2024-11-21-meeting.md '# Committee meeting' '' 'Tickets go on sale 2024-11-25.' 'Need two more tenors.'
put thesis/chapters/intro.tex.bak '\chapter{Introduction}' 'Choirs drift.'

put .env 'DATA_DIR=data/raw' 'THREADS=4'
put thesis/main.aux '\relax'
put logs/analysis.log '2024-11-18 09:00:01 INFO start run' '2024-11-18 09:00:05 INFO loaded S01' '2024-11-18 09:02:10 WARNING clipping in S02' '2024-11-18 10:15:44 ERROR no pitch found in S03' '2024-11-19 14:01:00 INFO start run' '2024-11-19 14:03:12 DEBUG window 2048' '2024-11-19 14:20:31 ERROR missing file S07' '2024-11-19 15:05:09 WARNING clipping in S02' '2024-11-20 08:30:00 INFO start run' '2024-11-20 08:41:17 ERROR no pitch found in S03' '2024-11-20 08:55:02 INFO finished'
put logs/latex.log 'This is pdfTeX' 'LaTeX Warning: Reference fig:setup undefined' 'Overfull hbox in paragraph at lines 7--8' 'Output written on main.pdf (42 pages)'
put logs/september.log '2024-09-20 11:00:00 INFO start run' '2024-09-20 11:04:00 ERROR out of memory' '2024-09-21 09:10:00 INFO finished'
gzip -n logs/september.log
blob recordings/concert/spring_concert.wav 1800000
blob recordings/concert/encore.mp3 160000
blob recordings/concert/applause.flac 70000
blob recordings/rehearsals/2024-10-01_tutti.wav 430000
blob recordings/rehearsals/2024-10-08_altos.wav 310000
blob recordings/rehearsals/2024-10-15_tenors.mp3 110000
blob recordings/rehearsals/ZOOM0007.WAV 240000
: > recordings/rehearsals/failed_take.wav
blob 'inbox/Voice Memo 3.m4a' 55000
blob inbox/IMG_2041.JPG 33000
blob inbox/IMG_2042.JPG 36000
blob 'inbox/receipt (1).pdf' 5000
put inbox/survey.csv 'name;enjoyment;day' 'wren;5;Tuesday' 'heron;3;Thursday' 'dove;4;Tuesday'
put inbox/.DS_Store 'x'
put recordings/.DS_Store 'xx'
tar --sort=name --mtime=2024-09-20 --owner=0 --group=0 -cf - data/raw data/config.json notes/2024-09-12-meeting.md | gzip -n > backups/pilot.tar.gz
ln -s recordings/rehearsals/2024-10-15_tenors.mp3 latest_take
ln -s ../old_drive/sessions data/external
chmod 600 .env
chmod 666 choir/members.csv
chmod 444 data/raw/s01.csv

ages=(2 3 4 5 9 10 11 12 16 17 18 19 23 24 25 26)
i=0
while IFS= read -r -d '' f; do
  slot=$(( (i * 37) % 83 ))
  if (( slot < 16 )); then d=${ages[slot]}; else d=$(( 35 + (slot - 16) * 6 )); fi
  case $d in 59|89|179|365) d=$((d - 3)) ;; esac
  touch -h -d "$d days ago" "$f"
  i=$((i + 1))
done < <(find . -path ./.git -prune -o ! -type d -print0 | LC_ALL=C sort -z)
touch -d '3 hours ago' todo.txt
touch -d '10 hours ago' notes/2024-11-21-meeting.md
