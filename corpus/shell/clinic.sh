#!/usr/bin/env bash
# The shared drive of a small veterinary practice, as kept by its IT helper.
set -euo pipefail
umask 022

put() { local f=$1; shift; printf '%s\n' "$@" > "$f"; }
blob() { printf '%s\n' "$3" > "$1"; truncate -s "$2" "$1"; }
commit() {
  GIT_AUTHOR_NAME=$1 GIT_AUTHOR_EMAIL=$1@example.com git commit -q -m "$2"
}
day() { export GIT_AUTHOR_DATE="$1T10:00:00+00:00" GIT_COMMITTER_DATE="$1T10:00:00+00:00"; }

mkdir -p scripts config/sites exports/daily exports/sent scans/inbox scans/filed scans/xray scans/rejected \
  logs/old docs/templates backups usb/docs tmp/spool outbox

git init -q -b main
git config user.name mika
git config user.email mika@example.com
git config commit.gpgsign false

put .gitignore 'logs/' 'scans/' 'backups/' 'exports/' 'usb/' 'tmp/' '.env' '*.bak'
put README.md '# Clinic shared drive' '' '## Backups' 'Nightly at 02:30, see scripts/backup.sh.' '' '## Scans' 'The scanner drops files in scans/inbox.' 'TODO: explain the filing rules' '' '## Help' 'Write to it@example.com or see https://wiki.example.com/clinic'
put scripts/backup.sh '#!/bin/bash' '# nightly database dump' 'set -e' 'KEEP=14' 'DEST=/mnt/oldnas/backups' 'echo "dumping to oldnas"' '# TODO: verify the dump'
put scripts/cleanup.sh '#!/bin/sh' '# clears the spool' 'echo "spool cleared"'
put config/clinic.ini '[database]' 'host=oldnas' 'port=5432' 'timeout=30' '' '[mail]' 'host=mail.example.com' 'port=25' 'timeout=30' '' '[reminders]' 'enabled=true' 'days_before=2' '#sms=true'
put config/hosts.txt '10.0.5.10 oldnas' '10.0.5.2 frontdesk' '10.0.5.21 surgery' '10.0.5.100 xray' '10.0.5.1 router' '10.0.5.21 labpc'
put config/crontab.txt '# clinic jobs' '30 2 * * * scripts/backup.sh' '0 8 * * 1-5 scripts/remind.py' '#0 4 * * 0 scripts/cleanup.sh' '15 6 * * * scripts/export.sh'
chmod 755 scripts/backup.sh
git add -A; day 2024-01-10; commit mika 'Start the shared drive'; git tag v1.0

put scripts/remind.py '#!/usr/bin/env python3' 'import csv' 'import smtplib' '' 'def load():' '    return []' '' 'def send(owner):' '    print("DEBUG", owner)' '    # FIXME: retry on failure' '    return True'
put scripts/fax.sh '#!/bin/sh' 'echo "faxing the lab"'
put config/settings.json '{"clinic":{"name":"Willow Vets","rooms":3},"backup":{"target":"oldnas","keep":14,"encrypt":false},"sms":{"enabled":true,"sender":"WILLOW","token":"dummy"},"open_days":["mon","tue","wed","thu","fri"]}'
put config/devices.json '[' '{"name":"frontdesk","type":"pc","room":"reception","ram":8,"warranty":"2025-06-30","online":true},' '{"name":"surgery","type":"pc","room":"theatre","ram":16,"warranty":"2026-02-28","online":true},' '{"name":"labpc","type":"pc","room":"lab","ram":4,"warranty":"2023-11-30","online":false},' '{"name":"labels","type":"printer","room":"reception","ram":1,"warranty":null,"online":true},' '{"name":"xray","type":"imaging","room":"theatre","ram":32,"warranty":"2027-01-31","online":false}' ']'
chmod 755 scripts/remind.py
git add -A; day 2024-02-05; commit juno 'Add reminders and device list'; git branch old-printer

put config/sites/north.conf 'site=north' 'server=oldnas' 'printer=labels' 'debug=true'
put config/sites/south.conf 'site=south' 'server=oldnas2' 'printer=labels' 'debug=false' 'vpn=on'
put config/sites/mobile.conf '# managed by vendor' 'site=mobile' 'server=oldnas' 'debug=true'
put docs/handbook.md '# Handbook' '' '## Opening' 'Turn on the frontdesk PC.  ' 'Check the the fridge log.' '' '' '' '## Closing' 'Lock the drug cabinet.' 'Files are saved on oldnas.' '' '## Emergencies' 'Call 555-0142 or 555-0177.' 'See https://wiki.example.com/emergency'
put docs/todo.txt '[ ] replace UPS battery' '[x] renew domain' '[ ] label cables' '[x] patch labpc' '[ ] order toner'
put docs/templates/reminder.txt 'Dear {{owner}},' '{{pet}} is due for a booster on {{date}}.' 'Please call 555-0142 to book {{pet}} in.'
put docs/staff.txt mika juno tavi oren pia
put docs/trained.txt juno pia mika
git add -A; day 2024-03-12; commit tavi 'Add site configs and docs'; git tag -a v1.1 -m 'Spring setup'

git rm -q scripts/fax.sh
printf '#!/bin/bash\r\necho "exporting visits"\r\n' > scripts/export.sh
git add -A; day 2024-04-02; commit juno 'Drop fax script, add export'
sed -i 's/KEEP=14/KEEP=21/' scripts/backup.sh
git add -A; day 2024-05-20; commit mika 'Fix backup retention'

git checkout -q -b new-nas
sed -i 's/oldnas/newnas/' config/hosts.txt
put docs/migration.md '# Migration' 'Copy the dumps first.'
git add -A; day 2024-06-03; commit tavi 'Plan the NAS move'
git checkout -q -b sms-reminders main
put scripts/sms.sh '#!/bin/sh' 'echo "sending texts"'
git add -A; day 2024-06-11; commit juno 'Add SMS sender'
git checkout -q main

day 2024-06-15
echo '0 12 * * 6 scripts/stock.sh' >> config/crontab.txt
git stash push -q -m 'saturday stock job'
echo '[ ] test restore' >> docs/todo.txt; git add docs/todo.txt
sed -i 's/days_before=2/days_before=3/' config/clinic.ini
echo 'Out of hours: 555-0199' >> README.md
put 'docs/Phone list.txt' 'Reception: 555-0142' 'lab: 555-0163' '' 'Surgery: 555-0177' 'Reception: 555-0142' 'Kennels: 555-0118'
printf 'Caf\xe9 order for the r\xe9ception\n' > docs/notice.txt
put scripts/scratch.sh 'echo testing'
put .env 'DB_USER=clinic' 'DB_PASS=dummy' 'SMS_KEY=dummy'
put .env.example 'DB_USER=' 'DB_PASS=' 'SMS_KEY=' 'MAIL_FROM='
sed 's/port=25/port=2525/' config/clinic.ini > config/clinic.ini.bak
put config/printer.conf.bak 'printer=labels' 'dpi=203'

put exports/patients.csv 'id,name,species,weight_kg,owner_id,chip,vaccine_due' \
  'P101,Biscuit,dog,24.5,O1,981000000000101,2024-07-15' 'P102,Mochi,cat,4.2,O2,981000000000102,2024-05-02' \
  'P103,Clover,rabbit,1.8,O3,,2024-09-20' 'P104,Pepper,dog,8.9,O1,98100000104,2024-03-11' \
  'P105,Mochi,dog,31.0,O4,981000000000105,2025-01-08' 'P106,Tofu,cat,5.6,O2,,2024-07-29' \
  'P107,Kiwi,parrot,0.4,O6,981000000000107,2024-11-03'
put exports/owners.csv 'owner_id,handle,email,town,consent' 'O1,bramble,bramble@example.com,Northby,yes' \
  'O2,fennel,Fennel@Example.org,Southby,no' 'O3,sorrel,,Northby,yes' 'O4,teasel,teasel@example.net,Eastby,yes' 'O5,yarrow,yarrow@example.com,Southby,no'
put exports/invoices.csv 'invoice,date,patient,vet,amount,status' '1001,2024-04-03,P101,oren,85.50,paid' \
  '1002,2024-04-18,P102,pia,42.00,unpaid' '1003,2024-05-06,P104,oren,310.00,paid' '1005,2024-05-11,P101,pia,27.25,void' \
  '1006,2024-05-27,P105,oren,129.90,unpaid' '1008,2024-06-04,P106,pia,64.00,paid' '1009,2024-06-09,P101,oren,18.75,unpaid'
printf '%s\t%s\t%s\t%s\t%s\n' item qty reorder price expires meloxicam 12 20 8.50 2025-03-01 amoxicillin 45 30 4.20 2024-08-15 \
  bandage 0 25 1.10 2028-01-01 saline 60 15 2.75 2024-10-30 syringe 140 200 0.15 2027-05-01 > exports/stock.tsv
put exports/lab.csv 'patient;test;value' 'P101;glucose;5,4' 'P102;urea;11,2' 'P104;glucose;7,9'
put exports/daily/visits-2024-05-30.csv 'time,patient,reason' '09:00,P101,booster' '10:30,P102,dental'
put exports/daily/visits-2024-05-31.csv 'time,patient,reason' '08:45,P104,limp' '11:00,P105,booster' '15:20,P101,recheck'
put exports/daily/visits-2024-06-01.csv 'time,patient,reason'
put exports/daily/visits-2024-06-03.csv 'time,patient,reason' '14:00,P106,booster'
cp exports/daily/visits-2024-05-30.csv exports/sent/
head -n 3 exports/daily/visits-2024-05-31.csv > exports/sent/visits-2024-05-31.csv

blob scans/inbox/P101_consent.pdf 41000 '%PDF-1.4 signed again'
blob scans/inbox/P102_lab.pdf 58000 '%PDF-1.4 lab'
blob scans/inbox/P104_referral.pdf 132000 '%PDF-1.4 referral'
blob 'scans/inbox/Scan 001.PDF' 76000 '%PDF-1.4 scan'
cp 'scans/inbox/Scan 001.PDF' 'scans/inbox/Scan 001 (1).PDF'
blob scans/inbox/insurance.pdf 2300 '<html>session expired</html>'
: > scans/inbox/P106_consent.pdf
blob scans/inbox/Thumbs.db 900 thumbs
blob scans/filed/P101_consent.pdf 39000 '%PDF-1.4 signed'
cp scans/inbox/P102_lab.pdf scans/filed/
blob scans/filed/P105_consent.pdf 44000 '%PDF-1.4 consent'
blob scans/xray/P101_hip.dcm 1300000 hip
blob scans/xray/P101_hip.jpg 91000 hip
blob scans/xray/P104_paw.dcm 720000 paw
blob scans/xray/P105_chest.jpg 105000 chest
blob scans/xray/Thumbs.db 1100 thumbs

put logs/backup.log '2024-06-01 02:30:01 INFO backup started' '2024-06-01 02:34:10 INFO backup finished in 249s' \
  '2024-06-02 02:30:01 INFO backup started' '2024-06-02 02:30:09 ERROR oldnas unreachable' '2024-06-03 02:30:02 INFO backup started' \
  '2024-06-03 02:33:40 WARN disk 91% full' '2024-06-03 02:36:15 INFO backup finished in 373s' \
  '2024-06-04 02:30:01 INFO backup started' '2024-06-04 02:31:55 ERROR no space left'
put logs/logins.log '2024-06-03 07:58 OK user=pia ip=10.0.5.2' '2024-06-03 08:03 FAIL user=oren ip=10.0.5.21' \
  '2024-06-03 08:04 OK user=oren ip=10.0.5.21' '2024-06-03 23:41 FAIL user=admin ip=203.0.113.9' '2024-06-03 23:42 FAIL user=admin ip=203.0.113.9' \
  '2024-06-04 08:10 OK user=juno ip=10.0.5.2' '2024-06-04 19:30 OK user=pia ip=10.0.5.77'
put logs/fridge.log '06:00 4.1' '08:00 4.6' '10:00 8.7' '12:00 9.3' '14:00 5.0' '16:00 1.6' '18:00 3.9'
put logs/printer.log 'job 1 done' 'paper jam' 'paper jam' 'paper jam' 'job 2 done' '' 'toner low' 'paper jam'
put logs/backup.log.1 '2024-05-30 02:30:01 INFO backup started' '2024-05-30 02:35:00 INFO backup finished in 299s'
printf '%s\n' '2024-04-07 02:30:01 INFO backup started' '2024-04-07 02:30:30 ERROR dump failed' | gzip -n > logs/old/backup-april.log.gz
put logs/old/fax.log 'fax line dead'

blob backups/db-2024-03-31.sql 110000 '-- dump march'
blob backups/db-2024-04-30.sql 120000 '-- dump april'
blob backups/db-2024-05-15.sql 125000 '-- dump mid may'
blob backups/db-2024-05-31.sql 140000 '-- dump may'
blob backups/db-2024-06-03.sql 150000 '-- dump june'
blob backups/db-2024-06-04.sql.part 17000 '-- dump cut short'
(cd backups && sha256sum db-2024-04-30.sql db-2024-05-31.sql > SHA256SUMS)
git archive --format=tar v1.1 config | gzip -n > backups/config-spring.tar.gz
ln -s db-2024-05-31.sql backups/latest
ln -s /mnt/oldnas/clinic-share nas

head -n 5 docs/handbook.md > usb/docs/handbook.md
put usb/docs/staff.txt mika juno tavi oren pia wren
put usb/docs/rota.txt 'mon oren' 'tue pia' 'wed oren'
put usb/.DS_Store junk
put tmp/label1.tmp one
put tmp/label2.tmp two
put tmp/label10.tmp ten
put tmp/label.tmpl 'PET / OWNER / DOSE'
: > tmp/export.lock
: > tmp/.keep

chmod 666 exports/owners.csv
chmod 777 scripts/scratch.sh
chmod 600 backups/db-2024-03-31.sql
chmod 444 scans/filed/P105_consent.pdf

n=40
while IFS= read -r f; do
  n=$((n + 1))
  case $n in 58|88) n=$((n + 6)) ;; esac
  touch -d "$n days ago" "$f"
done < <(find . -path ./.git -prune -o -type f -print | LC_ALL=C sort)
while read -r d f; do touch -d "$d days ago" "$f"; done <<'AGES'
210 backups/db-2024-03-31.sql
160 backups/db-2024-04-30.sql
140 backups/db-2024-05-15.sql
22 backups/db-2024-05-31.sql
4 backups/db-2024-06-03.sql
3 backups/db-2024-06-04.sql.part
2 scans/inbox/P101_consent.pdf
10 scans/inbox/P104_referral.pdf
11 usb/docs/staff.txt
300 usb/docs/handbook.md
420 logs/old/fax.log
18 tmp/label10.tmp
19 exports/daily/visits-2024-06-03.csv
AGES
touch -d '3 hours ago' logs/logins.log
touch -d '9 hours ago' logs/backup.log
touch -d '15 hours ago' tmp/export.lock
