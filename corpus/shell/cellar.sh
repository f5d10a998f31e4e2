#!/usr/bin/env bash
# A small team's shared project folder: sources, build output, logs, configs, data, backups and a git repository.
set -euo pipefail
umask 022
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

put() { local file=$1; shift; printf '%s\n' "$@" > "$file"; }
pad() { put "$1" "$3"; truncate -s "$2" "$1"; }
age() { local when=$1; shift; touch -d "$when ago" "$@"; }
day() { export GIT_AUTHOR_DATE="2024-04-$1T10:00:00Z" GIT_COMMITTER_DATE="2024-04-$1T10:00:00Z"; }
save() { day "$1"; git add -A; git commit -qm "$2"; }

mkdir -p src scripts build/cache logs/old config data backups docs inbox tmp archive outbox
git init -q -b main --template=
git config user.name mira
git config user.email mira@example.com
git remote add origin https://git.example.com/cellar.git
git remote add mirror https://git.example.org/cellar.git

put .gitignore build/ logs/ backups/ tmp/ inbox/ .env '*.bak'
put README.md '# Cellar' '' 'Tracks the stock of a wine cellar.' 'Run make to build version 1.1.'
put CHANGELOG.md '# Changes' '- add the parser' '- remove the old menu' '- rename bins to racks' '- Remove unused flags'
put TODO.txt 'DONE write the parser' 'remove legacy code' 'DONE move logs to disk two' 'replace the logo' 'urgent: delete test accounts' 'ask omar when the audit is DONE' 'urgent: rename the racks'
put Makefile 'all:' $'\tcc -o build/cellar src/*.c' 'clean:' $'\trm -f build/*.o'
put .env.example 'PORT=8080' 'TOKEN='
put src/main.c '#include "parser.h"' '// TODO remove the banner' 'int main(void) {' '    int count = 0;' '    int counter = old_parse();' '    return count + counter;' '}'
put src/parser.c '#include "parser.h"' '// TODO replace with a table' 'int old_parse(void) { return 1; }'
put src/parser.h 'int old_parse(void);'
put src/util.c '#include "util.h"' 'int delete_item(int id) { return id; }' 'int move_item(int id) { return id + 1; }'
put src/util.h 'int delete_item(int id);' 'int move_item(int id);'
put src/legacy.c '// deprecated' 'int legacy(void) { return old_parse(); }'
put scripts/deploy.sh '#!/bin/sh' 'cp build/cellar outbox/' 'chmod 755 outbox/cellar'
put scripts/backup.sh '#!/bin/sh' 'tar czf backups/data.tar.gz data' 'mv logs/app.log.1 archive/'
put scripts/clean.sh '#!/bin/sh' 'rm -rf build/cache'
put scripts/report.py 'print("stock report")'
chmod 755 scripts/deploy.sh scripts/clean.sh
put config/app.conf '# main settings' 'host=localhost' 'port=8080' 'admin_port=8081' '' '# storage' 'db_host=localhost' 'timeout=30 # seconds' 'debug=true' '#cache=on'
put config/dev.conf '# development' 'host=localhost' 'port=3000' 'debug=true' 'retries=3'
put config/prod.conf '# production' 'host=shop.example.com' 'db_host=localhost' 'port=443' 'debug=false' 'retries=5'
put config/hosts.txt web1.example.com web2.example.com db1.example.org staging.example.com web3.example.org staging-db.example.org
put config/settings.json '{' '  "theme": "dark",' '  "debug": true,' '  "auto_delete": false,' '  "limit": 20' '}'
put data/stock.csv id,name,colour,qty,price 1,rioja,red,12,14 2,chablis,white,0,22 3,barolo,red,5,40 4,soave,white,30,9 5,tavel,rose,0,16 6,merlot,red,18,11
put data/orders.csv id,customer,status,total 104,omar,shipped,120 101,lena,cancelled,45 103,mira,pending,80 102,omar,cancelled,300 105,theo,shipped,15
put data/suppliers.csv 'name;country;phone' 'vinea;spain;5550101' 'colli;italy;5550102' 'clos;france;5550103'
put data/users.json '[{"name":"mira","active":true,"pin":11},{"name":"omar","active":false,"pin":22},{"name":"lena","active":true,"pin":33}]'
put data/prices.json '{"rioja":14,"barolo":40,"soave":9}'
put data/emails.txt omar@example.com lena@example.org mira@example.com omar@example.com theo@example.org lena@example.org
: > data/empty.csv
put docs/guide.md '# Guide' '' 'Pick a colour, then a second colour.' 'Colour codes are on the rack.  ' '' 'To delete a bottle, press d.' '## Internal' 'Ask mira for the key.'
put docs/faq.md '# FAQ' 'Can I filter by colour? Yes.' 'How do I remove a rack? Empty it first.'
put docs/draft.md '# DRAFT' 'A colour chart goes here.'
put docs/install.md '# Install' 'Run make.'
put 'docs/meeting notes.txt' 'omar will move the server' 'lena will replace the scanner'
save 01 'Start the project'
git tag v1.0
git branch old-ui
echo '- fix a typo' >> CHANGELOG.md
save 02 'Remove a typo'
git branch fix-typo
git tag v1.1
git checkout -qb feature-export
put src/export.c 'int export_csv(void) { return 0; }'
echo 'int export_csv(void);' >> src/util.h
save 03 'Add export'
git checkout -qb hotfix main
echo 'int parse_limit(void);' >> src/parser.h
save 04 'Declare the limit'
git checkout -q main
put docs/roadmap.md '# Roadmap' 'Export comes next.'
save 05 'Add the roadmap'
echo 'pool=10' >> config/prod.conf
save 06 'Replace the pool size'
git tag nightly
echo 'print("totals")' >> scripts/report.py
git stash push -qm 'report totals'
echo '// faster lookup' >> src/util.c
git stash push -qm 'faster lookup'
echo 'See docs for more.' >> README.md
echo 'Is there an app? No.' >> docs/faq.md
git add README.md docs/faq.md
echo '// work in progress' >> src/main.c
echo 'verbose=true' >> config/dev.conf
rm docs/install.md

put .env 'PORT=9000' 'TOKEN=sample'
put notes.txt 'call the supplier' '' 'do not delete the march dump' 'count the racks' '' 'order more corks'
put scratch.tmp 'scratch'
put src/cache.c 'int cache_size(void) { return 64; }'
put src/util.c.bak '#include "util.h"'
put config/app.conf.bak 'host=localhost' 'port=8000'
pad build/main.o 20K main
pad build/parser.o 70K parser
pad build/util.o 4K util
pad build/cellar 300K binary
chmod 755 build/cellar
put build/build.log 'compiled 3 files' 'warning: unused variable'
put build/cache/index.tmp index
put build/cache/deps.o deps
put logs/app.log 'INFO started' 'DEBUG loading racks' 'INFO delete bottle 4' 'WARN disk almost full' 'ERROR could not remove lock' 'DEBUG retrying' 'INFO move bottle 7' 'INFO delete bottle 9' 'ERROR delete failed' 'INFO stopped'
put logs/error.log 'ERROR timeout' 'ERROR could not copy dump' 'FATAL out of memory' 'ERROR timeout again'
put logs/access.log '192.0.2.1 GET /stock 200' '192.0.2.2 DELETE /stock/4 204' '192.0.2.1 GET /health 200' '192.0.2.3 DELETE /stock/9 403' '192.0.2.2 POST /orders 500' '192.0.2.1 GET /health 200'
seq -f 'DEBUG tick %g' 9000 > logs/debug.log
: > logs/worker.log
put logs/app.log.1 'INFO started last week' 'WARN slow query'
echo 'INFO delete bottle 1' | gzip -n > logs/app.log.2.gz
put logs/old/march.log 'INFO march' 'ERROR rack missing'
put logs/old/april.log 'INFO april'
pad backups/db-jan.sql 200K '-- january'
pad backups/db-feb.sql 700K '-- february'
pad backups/db-mar.sql 1500K '-- march'
mkdir stage
put stage/index.html '<h1>Cellar</h1>'
put stage/style.css 'h1 { color: red }'
put stage/notes.txt 'old site notes'
put stage/q1.csv 'q,total' '1,400'
put stage/q2.csv 'q,total' '2,650'
put stage/summary.txt 'a good half year'
tar czf backups/site.tar.gz -C stage index.html style.css notes.txt
(cd stage && zip -q ../backups/reports.zip q1.csv q2.csv summary.txt)
rm -r stage
put inbox/stock.csv id,name,colour,qty,price 1,rioja,red,2,13
put inbox/orders.csv id,customer,status,total 106,lena,pending,60
put inbox/returns.csv id,reason 101,corked
pad inbox/label.JPG 40K label
pad inbox/rack.jpg 120K rack
pad inbox/invoice.pdf 12K invoice
put tmp/upload.tmp partial
put tmp/session.lock 4121
put tmp/keep.txt 'keep this'
put tmp/.state idle
chmod 666 notes.txt data/emails.txt
chmod 664 data/orders.csv

find . -name .git -prune -o -type f -exec touch -d '5 days ago' {} +
age '10 minutes' logs/app.log tmp/session.lock
age '5 hours' logs/access.log tmp/upload.tmp inbox/orders.csv
age '12 days' logs/app.log.1 logs/debug.log backups/db-mar.sql inbox/rack.jpg
age '20 days' backups/reports.zip inbox/stock.csv
age '45 days' logs/app.log.2.gz logs/old/april.log backups/db-feb.sql inbox/invoice.pdf
age '75 days' logs/old/march.log backups/db-jan.sql config/app.conf.bak
age '400 days' backups/site.tar.gz
