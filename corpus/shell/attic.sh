#!/usr/bin/env bash
# A cluttered home folder: downloads, photos, music, documents, notes and backups, with links and hidden files.
set -euo pipefail
umask 022

# text PATH DAYS LINE...
text() {
    printf '%s\n' "${@:3}" >"$1"
    touch -d "$2 days ago" "$1"
}

# blob PATH DAYS SIZE
blob() {
    printf 'data of %s\n' "$1" >"$1"
    truncate -s "$3" "$1"
    touch -d "$2 days ago" "$1"
}

mkdir -p downloads/old photos/{holiday,family,raw,unsorted} music/{jazz,rock} documents/{taxes,work} \
    notes/archive backups/{notes,weekly} scripts trash 'to sort' .cache .config

blob downloads/invoice-march.pdf 40 30K
blob downloads/invoice-april.pdf 12 34K
blob 'downloads/boarding pass.pdf' 2 70K
blob downloads/manual.pdf 200 620K
cp downloads/manual.pdf 'downloads/manual (1).pdf'
touch -d '190 days ago' 'downloads/manual (1).pdf'
blob downloads/setup.exe 400 1500K
blob downloads/editor.deb 20 1200K
blob downloads/linux.iso 100 3500K
blob downloads/movie.mp4.part 4 300K
blob downloads/album.zip.part 50 0
blob downloads/wallpaper.png 5 130K
blob downloads/meme.jpg 0 20K
touch -d '3 hours ago' downloads/meme.jpg
blob downloads/song.mp3 9 80K
blob downloads/old/driver.exe 800 60K
blob downloads/old/ticket.pdf 500 12K

blob photos/IMG_001.jpg 300 120K
blob photos/IMG_002.jpg 250 40K
blob photos/IMG_003.jpg 45 240K
blob photos/IMG_004.jpg 3 8K
blob photos/cat.png 70 60K
blob photos/dog.jpeg 75 44K
blob 'photos/screenshot 1.png' 18 14K
blob 'photos/screenshot 2.png' 4 16K
blob photos/Thumbs.db 80 2K
blob photos/.DS_Store 81 1K
blob photos/holiday/beach.jpg 150 160K
blob photos/holiday/sunset.jpg 149 70K
blob photos/holiday/hotel.png 148 30K
blob photos/holiday/clip.mov 147 1300K
blob photos/holiday/Thumbs.db 146 2K
blob photos/family/grandma.jpg 600 36K
blob photos/family/picnic.jpg 420 110K
blob photos/raw/IMG_001.cr2 301 260K
blob photos/raw/IMG_002.cr2 251 280K

blob music/intro.mp3 25 24K
blob 'music/road trip.mp3' 110 140K
blob music/demo.wav 6 330K
text music/playlist.m3u 16 intro.mp3 jazz/blue.mp3 rock/thunder.mp3 'road trip.mp3'
blob music/jazz/blue.mp3 330 90K
blob music/jazz/midnight.flac 331 400K
blob music/jazz/cover.jpg 332 6K
blob music/rock/thunder.mp3 210 115K
blob music/rock/gravel.mp3 211 65K
blob music/rock/LIVE.WAV 212 45K

blob documents/resume.pdf 35 42K
blob documents/resume-old.pdf 700 38K
blob documents/lease.pdf 380 125K
blob 'documents/cover letter.docx' 33 18K
text documents/budget.csv 10 item,amount,paid rent,900,yes power,60,no phone,25,yes gym,35,no water,18,yes
text documents/budget.csv.bak 42 item,amount,paid rent,850,yes
text documents/contacts.txt 55 'mira mira@example.com' 'otto otto@example.org' 'lena lena@example.com' 'sam sam@example.org'
text documents/letter.txt 22 'Dear otto,' '' 'The rent is due on Monday. Monday suits me.' 'The cat is fine, see the catalog.' '' 'See you on Friday,' mira
blob documents/taxes/tax-2022.pdf 900 22K
blob documents/taxes/tax-2023.pdf 560 23K
blob documents/taxes/tax-2024.pdf 220 26K
text documents/taxes/receipts.csv 221 shop,total books,40 desk,210
text documents/work/report-draft.txt 17 'DRAFT report' 'Sales rose.' 'TODO add figures'
text documents/work/report-final.txt 11 'Final report' 'Sales rose by a tenth.'
blob documents/work/slides.pdf 19 85K
text documents/work/report.tmp 3 autosave

text notes/todo.txt 2 '# this week' 'TODO call the bank' 'DONE pay rent' 'TODO fix the bike' '' '# later' 'DONE book flights' 'TODO paint the hall urgent'
text notes/shopping.txt 4 milk eggs bread milk apples 'oat milk' coffee eggs
text notes/ideas.md 26 '# Ideas' 'Build a shelf' 'TODO learn the piano'
text notes/journal.md 5 '# Journal' 'Monday: rain' 'Tuesday: met otto' 'Wednesday: ran' 'Thursday: read' 'Friday: cinema'
text 'notes/book list.txt' 65 'sea stories' 'an atlas' 'garden basics'
text notes/todo.txt.bak 38 'TODO call the bank'
text notes/.private 44 'gift for lena: a scarf'
blob notes/untitled.txt 85 0
text notes/archive/trip.txt 410 'Pack the tent' 'DONE buy maps' 'TODO ask otto'
text notes/archive/garden.md 440 '# Garden' 'Sow beans in May'

text backups/notes/todo.txt 37 'TODO call the bank' 'TODO pay rent'
text backups/notes/shopping.txt 1 milk tea
text backups/notes/wishes.txt 120 'a kite'
text backups/budget.csv 48 item,amount,paid rent,800,yes
text backups/contacts.bak 240 'mira mira@example.com'
text backups/backup.log 2 'INFO started' 'DEBUG scanning' 'ERROR disk full' 'INFO retrying' 'WARN slow disk' 'DEBUG copying' 'ERROR timeout' 'INFO finished'
text backups/restore.log 95 'INFO started' 'INFO finished'
for week in 1 2 3 4 5; do
    text "backups/weekly/week$week.bak" "$((40 - week * 7))" "snapshot $week"
done

text scripts/backup.sh 28 '#!/bin/sh' 'cp -r notes backups/'
text scripts/cleanup.sh 52 '#!/bin/sh' 'echo cleaning'
text scripts/wifi.sh 130 '#!/bin/sh' 'echo connecting'
text scripts/rename.py 135 'print("renaming")'
text scripts/README 136 'Small helpers'
text trash/old-list.txt 72 'nothing much'
blob trash/blurry.jpg 8 5K
text trash/.keep 73 keep
blob 'to sort/scan 01.pdf' 13 28K
blob 'to sort/RECEIPT.PDF' 23 9K
text 'to sort/Misc Notes.txt' 24 'buy stamps'
text .cache/thumbs.tmp 3 cached
text .config/player.conf 160 '# player' volume=40 shuffle=off repeat=off
text .bashrc 310 "alias ll='ls -l'" 'export EDITOR=nano'
text .profile 311 'export LANG=C.UTF-8'
text readme.txt 170 'My home folder'
text scratch.tmp 41 scratch

mkdir -p stage/recipes
text stage/recipes/soup.txt 90 'leeks and potatoes'
text stage/recipes/cake.txt 90 'flour and sugar'
blob stage/recipes/cake.jpg 90 3K
blob stage/serif.ttf 90 4K
blob stage/mono.ttf 90 5K
text stage/license.txt 90 'Free to use'
text stage/todo.txt 90 'TODO an old chore'
text stage/plans.txt 90 'Move house'
tar -czf downloads/recipes.tar.gz -C stage recipes
tar -czf backups/notes-2023.tar.gz -C stage todo.txt plans.txt
(cd stage && zip -q ../downloads/fonts.zip serif.ttf mono.ttf license.txt)
rm -r stage
printf 'date,amount\n2024-01-03,12\n2024-01-09,48\n' | gzip -n >downloads/statement.csv.gz
touch -d '75 days ago' downloads/recipes.tar.gz
touch -d '17 days ago' downloads/fonts.zip
touch -d '25 days ago' downloads/statement.csv.gz
touch -d '450 days ago' backups/notes-2023.tar.gz

chmod 755 scripts/backup.sh 'documents/cover letter.docx' photos/cat.png
chmod 666 documents/contacts.txt notes/ideas.md
chmod 600 notes/.private
chmod 444 documents/lease.pdf
ln -s notes/todo.txt todo
ln -s photos/holiday pics
ln -s documents/missing.pdf oldlink
