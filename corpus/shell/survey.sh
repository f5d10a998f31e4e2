#!/usr/bin/env bash
# A soil researcher's folder: data, figures, drafts, logs, backups and a git repository with uncommitted work.
set -euo pipefail
umask 022
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_DATE='2025-03-03T10:00:00Z' GIT_COMMITTER_DATE='2025-03-03T10:00:00Z'
put() { local f=$1; shift; printf '%s\n' "$@" > "$f"; }
big() { put "$1" "made-up content of $1"; truncate -s "$2" "$1"; }
age() { local n=$1; shift; touch -d "$n days ago" "$@"; }
mkdir -p data/raw data/processed figures/old drafts logs/runs configs scripts backups scratch/cache inbox outbox
h=id,site,ph,status
put data/raw/north.csv $h 1,north,6.1,ok 2,north,NA,bad 3,north,6.8,ok 4,north,7.4,ok 5,north,5.2,bad
put data/raw/south.csv $h 6,south,7.1,ok 7,south,7.9,ok 8,south,5.9,bad 9,south,6.4,ok
put data/raw/east.csv $h 10,east,NA,bad 11,east,6.6,ok 12,east,7.2,ok
put data/raw/pilot.csv $h 13,west,6.0,ok
big data/raw/scan.bin 1200K
big data/raw/probe.bin 300K
put data/processed/clean.csv $h 1,north,6.1,ok 3,north,6.8,ok 6,south,7.1,ok 11,east,6.6,ok
put data/processed/means.csv site,mean north,6.4 south,6.8 east,6.9
put data/processed/north.csv $h 1,north,6.1,ok 3,north,6.8,ok
put data/processed/stats.json '{"n": 13, "sites": 4}'
big figures/fig1.png 40K; big figures/fig2.png 150K; big figures/fig3.png 600K
big figures/fig1.pdf 20K; big figures/map.svg 8K
big figures/old/fig1.png 30K; big figures/old/sketch.png 12K
put drafts/intro.md '# Introduction' '' 'Each plot was sampled twice.' 'TODO cite the survey' 'A subplot is a quarter of a plot.' '' 'Soil colour varies, and colour hints at iron.'
put drafts/methods.md '# Methods' 'We dug 10 pits to 100 cm.' 'TODO describe the probe' 'Soil colour was noted.' 'Cores were dried.'
put drafts/results.md '# Results' 'The north is acidic.' 'The colour is darker in the south.' 'These are the final numbers.'
put drafts/abstract_final.md '# Abstract' 'Soil acidity differs by site.'
put drafts/abstract_old.md '# Abstract' 'An obsolete summary.'
put drafts/letter.txt 'Dear editor,' 'Please find our paper attached.'
put logs/fit.log 'INFO start' 'DEBUG seed 42' 'WARN slow step' 'ERROR no convergence' 'DEBUG retry' 'INFO done'
put logs/import.log 'INFO reading' 'DEBUG 13 rows' 'WARN missing value' 'INFO done'
put logs/error.log 'INFO nothing to report'
put logs/sync.log 'INFO connecting' 'ERROR timeout' 'ERROR gave up'
: > logs/idle.log
put logs/runs/run1.log 'INFO run 1' 'INFO done'
put logs/runs/run2.log 'INFO run 2' 'ERROR diverged'
put logs/runs/run3.log 'INFO run 3' 'INFO done'
put configs/default.ini '# shared settings' seed=42 threads=4 max_threads=4 debug=false '# debug=true is slow'
put configs/local.ini '# laptop' seed=7 threads=2 debug=true
put configs/cluster.ini '# cluster' seed=42 threads=32 host=hpc.example.org
put configs/secrets.env 'DB_PASSWORD=made-up'
put scripts/clean.py 'import csv' 'print("cleaning")'
put scripts/fit.py 'import math' '# TODO weights' 'print("fitting")'
put scripts/plot.py 'import sys' 'print("plotting")'
put scripts/run.sh '#!/bin/sh' 'python3 scripts/fit.py'
put scripts/backup.sh '#!/bin/sh' 'cp notes.txt backups/'
chmod 755 scripts/run.sh scripts/plot.py
put notes.txt 'calibrate the probe' 'email mira' 'order sieves' 'email mira' 'book the van'
put todo.txt 'DONE dry cores' 'weigh samples' 'DONE label bags' 'redo the map'
put README.md '# Soil survey' 'Acidity at four sites.'
put remove.txt scratch/a.tmp scratch/try.py
put keep.txt a.tmp ideas.txt
put .gitignore logs/ backups/ scratch/ inbox/ outbox/ figures/ '*.bin' '*.env'
put scratch/a.tmp alpha; put scratch/b.tmp beta; put scratch/ideas.txt 'try a mixed model'
put scratch/try.py 'print(1)'; put scratch/tmp_notes.txt 'check the drift'; put scratch/cache/c.tmp gamma
put inbox/west.csv $h 14,west,6.3,ok
put inbox/north.csv $h 99,north,5.5,ok
put inbox/review.txt 'Please add error bars.'
put 'inbox/field notes.txt' 'Rain on the second day.'
put backups/notes.txt.bak 'calibrate the probe'
put backups/default.ini.bak seed=1 threads=1
put backups/south.csv $h 6,south,7.0,ok
tar --sort=name --mtime=2025-01-01 -czf backups/drafts.tar.gz drafts
(cd data/raw && zip -qX ../../backups/sites.zip north.csv south.csv east.csv)
printf 'INFO last season\n' | gzip -n > backups/season.log.gz
git init -q -b main --template=
git config user.name mira
git config user.email mira@example.org
git add .; git commit -qm 'Start the survey'
git tag v1; git branch pilot; git branch tidy
git checkout -qb bayes
put scripts/fit.py 'import random' 'print("sampling")'
echo 'Priors are weak.' >> drafts/results.md
git commit -qam 'Try a Bayesian fit'
git checkout -q main
echo 'Run scripts/run.sh to fit.' >> README.md
git commit -qam 'Say how to run'; git tag v2
echo 'We thank the farmers.' >> drafts/letter.txt
git commit -qam 'Thank the farmers'
echo 'print("saved")' >> scripts/plot.py
git stash -q
echo 'Sieves were 2 mm.' >> drafts/methods.md
echo 'print("cleaned")' >> scripts/clean.py
echo 'verbose=true' >> configs/local.ini
echo 'return the auger' >> todo.txt
git add configs/local.ini todo.txt
put drafts/discussion.md '# Discussion' 'TODO write this'
put scripts/explore.py 'print("exploring")'
find . -path ./.git -prune -o -type f -exec touch -d '4 days ago' {} +
age 100 data/raw/pilot.csv backups/notes.txt.bak figures/old/* drafts/abstract_old.md
age 45 logs/import.log logs/runs/run1.log backups/default.ini.bak backups/season.log.gz scratch/a.tmp
age 20 logs/sync.log logs/runs/run2.log backups/south.csv inbox/north.csv
age 10 logs/error.log backups/sites.zip data/raw/east.csv scratch/try.py
touch -d '3 hours ago' logs/fit.log figures/fig3.png inbox/west.csv scratch/b.tmp
git update-index -q --refresh > /dev/null || true
