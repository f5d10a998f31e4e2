#!/usr/bin/env bash
# The folder that the recipes' examples speak of.
set -euo pipefail
umask 022
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

lines() { mkdir -p "$(dirname "$1")"; printf '%s\n' "${@:2}" > "$1"; }
sized() { lines "$1" "stand-in for $1"; truncate -s "$2" "$1"; }
commit() {
    git add -A
    GIT_AUTHOR_DATE="$2T12:00:00Z" GIT_COMMITTER_DATE="$2T12:00:00Z" git commit -q --author "$1 <$1@example.com>" -m "$3"
}

git init -q -b main
git config user.name mika
git config user.email mika@example.com
git remote add origin ../origin.git

lines .gitignore '*.tmp'
lines README.md '# Shop' 'Runs on localhost.'
lines Makefile 'all:' $'\techo done'
lines config.ini '# where to listen' '[server]' 'host = localhost' 'port = 8080' '' '[app]' 'debug = true' 'cache = false'
lines notes.txt 'Ideas for the shop' '' '' 'the checkout is  slow  ' 'a shop sign in the shop window' 'ask the bank' 'new logo'
lines src/main.py 'import os' 'from utils import get_user' '' 'def main():' '    # TODO: read the port' '    print(get_user(1))'
lines src/utils.py 'def get_user(number):' '    return number'
lines src/api/routes.py '# TODO: errors' 'ROUTES = []' 'LIMIT = 3'
lines tests/test_main.py 'assert True'
lines scripts/build.sh '#!/bin/sh' 'echo building'
lines scripts/deploy.sh '#!/bin/sh' 'echo deploying'
lines logs/app.log '09:00 INFO server up' '09:01 DEBUG loading' '09:02 WARN slow query' '09:03 ERROR timeout' \
    '09:04 INFO retrying' '09:05 FATAL out of memory' '09:06 INFO restarting' '09:07 ERROR declined'
lines logs/timing.log 'page ms=120' 'slow search ms=900' 'cart page ms=60'
lines logs/worker.log 'INFO job done' 'ERROR job failed'
lines logs/old/jan.log 'INFO january'
lines logs/old/feb.log 'INFO february' 'INFO fine' 'INFO still fine'
printf 'boot ok\nshutdown\n' | gzip -n > logs/old.log.gz
lines install.log 'installed' 'fine'
lines data/sales.csv date,region,product,units,amount 2024-01-03,north,widget,4,120 2024-01-09,south,gadget,12,900 \
    2024-02-02,east,widget,9,270 2024-02-14,north,gizmo,20,1100 2024-03-05,south,widget,2,60
lines data/staff.csv name,dept,salary,city,email Ana,ops,98000,Berlin,ana@corp.example Bo,sales,54000,Paris, \
    Cy,ops,9000,Berlin,cy@mail.example
lines data/cities.csv city,country Berlin,DE Paris,FR Oslo,NO
lines data/trips.csv date,driver,minutes 2024-01-03,Ana,90 2024-01-03,Bo,150 2024-01-05,Ana,30
lines data/names.txt walter anna zoe anna carl zoe anna
lines data/numbers.txt 42 7 105 19
lines data/a.txt red green blue
lines data/wanted.txt notes.txt data/a.txt
lines data/b.txt green pink
lines data/users.json '[{"name": "Ada", "age": 36, "active": true}, {"name": "Ben", "age": 24, "active": false},' \
    '{"name": "Cy", "age": 51, "active": true}]'
lines data/dishes.json '[{"name": "soup", "allergens": []}, {"name": "pie", "allergens": ["gluten", "egg"]}]'
lines data/settings.json '{"version": "2.7", "database": {"host": "db", "port": 5432}, "features": ["export", "charts"]}'
printf 'one\r\ntwo\r\n' > data/windows.txt
lines data/stock.txt 'bolt 4' 'nut 9'
lines data/prices.txt 'bolt 0.20' 'screw 0.10'
lines data/hello.b64 aGVsbG8K
printf 'caf\351\n' > data/latin.txt
lines data/chores.txt '- [ ] call the bank' '- [ ] <b>post</b> the forms'
printf '\357\273\277\033[31mred\033[0m\n' > data/marked.txt
lines data/menu.txt tea 'crème'
lines 'docs/release plan.md' 'Ship in spring.'
lines docs/copy.md 'Ship in spring.'
lines docs/notes_old.txt 'old notes'
lines docs/draft.md.bak 'old draft'
lines docs/api/README.md '# API'
lines docs/.notes/idea.md 'Sell gadgets.'
lines docs/invoice-jan.rtf 'January'
lines docs/invoice-feb.rtf 'February'
sized assets/logo.png 40K
sized assets/banner.JPG 700K
sized assets/spin.gif 12K
sized assets/photo1.jpeg 150K
sized assets/photo2.jpeg 220K
lines site/index.html '<h1>Shop</h1>'
mkdir backups
tar --mtime=2024-01-01 --owner=0 --group=0 -cf backups/plain.tar site
gzip -nc backups/plain.tar > backups/site.tar.gz
rm -r site
sha256sum data/a.txt > SHA256SUMS
ln -s logs/app.log latest
ln -s missing docs/dead
chmod 755 scripts/build.sh
commit mika 2024-01-05 'Start the shop'
git tag v1.0
git branch old-docs
lines legacy.txt 'old stuff'
echo 'Sells widgets.' >> README.md
commit tomo 2024-01-20 'Describe the shop'
git switch -qc feature/login
lines login.py 'def login(): pass'
commit tomo 2024-02-10 'Add a login form'
git switch -q main
rm legacy.txt
lines docs/guide.md '# Guide' 'Write to help@shop.example or sales@shop.example.'
commit mika 2024-03-02 'Write a guide, and fix a link'
echo 'timeout = 5' >> config.ini
GIT_AUTHOR_DATE=2024-03-03T12:00:00Z GIT_COMMITTER_DATE=2024-03-03T12:00:00Z git stash push -q -m 'try a timeout'
echo 'Licensed freely.' >> README.md
git add README.md
echo 'main()' >> src/main.py
lines scratch.txt 'try things'
lines debug.tmp noise
lines tmp/a.tmp scratch
lines tmp/sub/b.tmp scratch
: > tmp/lock.tmp
mkdir uploads
mkfifo tmp/queue.tmp
ln data/numbers.txt data/digits.tmp
chmod 666 scratch.txt
chmod 600 debug.tmp
chmod 444 docs/notes_old.txt

find . -name .git -prune -o -exec touch -h -d '20 days ago' {} +
touch -d '40 days ago' logs/old/feb.log
touch -d '70 days ago' logs/old/jan.log
touch -d '10 days ago' Makefile
touch -d '84 hours ago' src/utils.py
touch -d 'yesterday 12:00' logs/worker.log
touch -d 2019-06-01 install.log
touch logs/app.log
