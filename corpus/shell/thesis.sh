#!/usr/bin/env bash
# Builds a doctoral student's repository in the current directory.
set -euo pipefail
umask 022

put() { local file=$1; shift; printf '%s\n' "$@" > "$file"; }
as() {
  export GIT_AUTHOR_NAME=$1 GIT_AUTHOR_EMAIL=$1@example.com GIT_COMMITTER_NAME=$1 GIT_COMMITTER_EMAIL=$1@example.com
  export GIT_AUTHOR_DATE="$2T10:00:00Z" GIT_COMMITTER_DATE="$2T10:00:00Z"
}
save() { as "$1" "$2"; git add -A; git commit -q -m "$3"; }

git init -q -b main
git config user.name ines
git config user.email ines@example.com
git config commit.gpgsign false
mkdir -p chapters figures/{drafts,photos} analysis data/{raw,processed} results notes admin build archive submission

put .gitignore 'build/' '*.aux' '*.log' 'data/raw/*.wav' 'figures/photos/' '*.swp' 'archive/'
put README.md '# Bumblebee foraging in urban meadows' '' 'Doctoral thesis.' 'Build with make.'
put Makefile 'all:' $'\tlatexmk -pdf main.tex'
put main.tex '\documentclass[11pt]{report}' '\usepackage{graphicx}' '\usepackage{natbib}' '\usepackage{booktabs}' '\title{Bumblebee foraging in urban meadows}' '\begin{document}' '\input{chapters/01_intro}' '\input{chapters/02_methods}' '\input{chapters/03_results}' '% \input{chapters/appendix}' '\end{document}'
put abstract.txt 'Urban meadows feed wild bees.' 'We followed bumblebees at four sites over two summers.' 'Visits rose with flower cover and fell with mowing.'
put chapters/01_intro.tex '\chapter{Introduction}' '\label{ch:intro}' 'Pollinators are in decline \cite{decline2015}.' '' '\section{Background}' 'Foraging behavior depends on flower cover \cite{flowers2019}.' '% TODO add a paragraph on cities' '\section{Aims}' 'We ask how mowing changes behavior.'
put refs.bib '@article{decline2015,' '  title = {Pollinator decline},' '  year = {2015}' '}' '@book{bees2010,' '  title = {Bumblebees},' '  year = {2010}' '}' '@article{flowers2019,' '  title = {Flower cover and visits},' '  year = {2019}' '}'
put notes/outline.md '# Outline' '- intro' '- methods' '- results'
put notes/old_plan.txt 'Study honeybees instead.'
save ines 2023-09-04 'Start thesis skeleton'

put chapters/02_methods.tex '\chapter{Methods}' '\section{Sites}' 'We sampled three sites \cite{bees2010}.' '\includegraphics{figures/site_map.png}' '' '\section{Transects}' 'Each transect was walked weekly.  ' '% check the the transect length'
put data/raw/visits_2022.csv 'date,site,species,visits,temp' '2022-06-02,park,terrestris,14,18.5' '2022-06-09,canal,lapidarius,6,16.0' '2022-07-01,campus,terrestris,22,24.5' '2022-07-15,park,pascuorum,9,NA'
put data/raw/visits_2023.csv 'date,site,species,visits,temp' '2023-05-20,park,terrestris,11,15.5' '2023-06-03,canal,lapidarius,0,12.0' '2023-06-17,campus,pascuorum,17,21.0' '2023-06-24,park,lapidarius,25,23.5' '2023-07-08,railway,terrestris,8,NA' '2023-07-22,park,terrestris,31,27.0' '2023-08-05,canal,terrestris,4,19.5'
put data/sites.tsv $'site\tarea\tmown\tdistrict' $'park\t12.5\tno\tnorth' $'canal\t3.2\tyes\teast' $'campus\t7.8\tyes\tnorth' $'railway\t1.4\tno\tsouth'
truncate -s 90K figures/site_map.png
save ines 2023-10-16 'Add methods and field data'
git tag proposal

put analysis/clean.py 'import csv' 'import sys' '' 'def load(path):' '    return list(csv.DictReader(open(path)))' '' 'def drop_missing(rows):' '    # TODO count what is dropped' '    return [r for r in rows if r["temp"] != "NA"]'
put analysis/model.R 'library(lme4)' 'library(dplyr)' 'set.seed(42)' 'alpha <- 0.05' 'd <- read.csv("data/raw/visits_2023.csv")' 'fit <- glmer(visits ~ temp + (1 | site), d, poisson)'
put analysis/plots.R 'library(ggplot2)' 'library(dplyr)' '# FIXME axis labels' 'ggsave("figures/fig1_visits.pdf", dpi = 150)'
put analysis/run_all.sh '#!/bin/bash' 'python3 analysis/clean.py' 'Rscript analysis/model.R'
put analysis/export.sh '#!/bin/bash' 'cp results/*.csv submission/'
put analysis/params.json '{"seed": 42, "model": {"family": "poisson", "iterations": 2000, "chains": 4}, "plot": {"dpi": 150, "format": "pdf"}, "years": [2022, 2023]}'
chmod 755 analysis/run_all.sh
save tomo 2023-11-20 'Add analysis scripts'
git branch old-analysis

put chapters/03_results.tex '\chapter{Results}' '\section{Visits}' 'Visits rose significantly with temperature.' '\includegraphics{figures/fig1_visits.pdf}' '\section{Mowing}' 'Mown sites had very few Bombus visits \cite{flowers2019}.' '\includegraphics{figures/fig2_mowing.pdf}' '% TODO report effect sizes'
put results/coefficients.csv 'term,estimate,se,p_value' 'intercept,1.92,0.31,0.001' 'temp,0.08,0.02,0.004' 'mown,-0.74,0.29,0.012' 'area,0.03,0.04,0.46' 'wind,-0.11,0.07,0.13'
put results/models.json '[' '{"name":"null","aic":412.6,"converged":true,"terms":[]},' '{"name":"weather","aic":388.1,"converged":true,"terms":["temp","wind"]},' '{"name":"habitat","aic":395.4,"converged":false,"terms":["mown"]},' '{"name":"full","aic":371.9,"converged":true,"terms":["temp","wind","mown","area"]}' ']'
put results/run1.txt 'seed 42' 'rmse 4.1' 'status ok'
put results/run2.txt 'seed 7' 'rmse 3.8' 'status ok'
put results/run3.txt 'seed 99' 'rmse 9.6' 'status failed'
truncate -s 48K figures/fig1_visits.pdf
truncate -s 62K figures/fig2_mowing.pdf
truncate -s 155K figures/fig3_species.png
truncate -s 21K figures/drafts/fig1_old.png
truncate -s 12K figures/drafts/sketch.eps
save ines 2024-01-12 'Draft results chapter'

sed -i 's/three sites/four sites/' chapters/02_methods.tex
put notes/feedback.txt 'Chapter 1: too long' 'Chapter 2: explain the transects' '' 'Chapter 3: add effect sizes' 'Chapter 2: give the dates' 'Overall: good progress'
save prof 2024-02-05 'Fix number of sites and add feedback'
as ines 2024-02-06
git tag -a draft-1 -m 'First full draft'

git switch -q -c reviewer-edits
sed -i 's/in decline/in steep decline/' chapters/01_intro.tex
save prof 2024-02-19 'Sharpen the opening sentence'
put notes/response.md '# Response to the committee'
save prof 2024-02-21 'Start response letter'
git switch -q -c bayesian main
put analysis/bayes.R 'library(brms)' 'fit <- brm(visits ~ temp, d)'
save tomo 2024-02-26 'Try a Bayesian model'
git switch -q main

git rm -q notes/old_plan.txt
save ines 2024-03-04 'Remove the old plan'
sed -i 's/0.05/0.01/' analysis/model.R
save tomo 2024-03-18 'Fix significance threshold'
put chapters/04_discussion.tex '\chapter{Discussion}' 'Mowing is very harmful to foraging behavior.' '' '' '\section{Limitations}' 'Two summers are a short time \cite{decline2015}.'
: > chapters/appendix.tex
put chapters/01_intro_old.tex '\chapter{Introduction}' 'Bees matter.'
put 'notes/committee meeting.txt' 'Defence planned for 2024-11-15' 'Send the draft to prof@example.com' 'Book a room by 2024-09-30'
put notes/reading.txt 'urban ecology' 'mixed models' 'Bee vision' '' 'mixed models' 'nectar chemistry' 'urban ecology' 'mixed models'
put data/species.txt 'terrestris' 'lapidarius' 'pascuorum' 'hortorum' 'pratorum'
put data/processed/weights.txt 212 187 95 240 163 201
put admin/expenses.csv 'item,category,cost' 'nets,field,45.50' 'train,travel,120' 'conference,travel,380' 'vials,field,22.25' 'printing,office,60'
printf 'R\xe9sum\xe9 de la th\xe8se\n' > admin/resume_latin1.txt
printf 'Funding ends in December\r\nReport due in June\r\n' > admin/funding.txt
cp abstract.txt admin/abstract_copy.txt
save ines 2024-04-08 'Add discussion, notes and admin files'
git tag draft-2
put notes/outline.md '# Outline' '- intro' '- methods' '- results' '- discussion'
save ines 2024-04-22 'Update outlien'

as ines 2024-04-23
echo 'Cities can help.' >> abstract.txt
git stash push -q -m 'longer abstract'
echo 'Future work should cover winter.' >> chapters/04_discussion.tex
put chapters/05_conclusion.tex '\chapter{Conclusion}' 'Mow less.'
git add chapters/04_discussion.tex chapters/05_conclusion.tex
echo 'Wind had no clear effect.' >> chapters/03_results.tex
sed -i 's/dpi = 150/dpi = 300/' analysis/plots.R
put notes/ideas.txt 'try night surveys' 'ask about roof gardens'
put analysis/scratch.py 'print(1 + 1)'
put build/main.log 'This is pdfTeX' 'LaTeX Warning: Citation urban2021 undefined on page 3' 'Overfull \hbox (12.3pt too wide) at lines 4--5' 'LaTeX Warning: Reference fig:map undefined on page 7' 'Overfull \hbox (3.1pt too wide) at lines 8--9' 'Output written on main.pdf (84 pages)'
put analysis/fit.log 'INFO chain 1 done' 'WARNING divergent transitions' 'INFO chain 2 done' 'ERROR chain 3 failed' 'INFO chain 4 done'
put main.aux '\relax'
put chapters/01_intro.aux '\relax '
: > chapters/.03_results.tex.swp
truncate -s 470K build/main.pdf
truncate -s 2M data/raw/buzz_park.wav
truncate -s 230K figures/photos/IMG_0412.JPG
truncate -s 185K figures/photos/IMG_0413.JPG
tar --sort=name --mtime='2023-10-01 00:00Z' --owner=0 --group=0 -cf - abstract.txt notes/outline.md refs.bib | gzip -n > archive/proposal.tar.gz
printf '%s\n' 'date,site,visits' '2021-07-01,park,5' '2021-07-08,canal,2' | gzip -n > archive/pilot.csv.gz
ln -s build/main.pdf thesis.pdf
ln -s ../external/weather data/weather
chmod 600 admin/expenses.csv
chmod 444 data/raw/visits_2022.csv

day=38
while IFS= read -r file; do
  touch -d "$day days ago" "$file"
  day=$((day + 3))
  case $day in 56) day=68 ;; 86) day=98 ;; 173) day=194 ;; esac
done < <(find . -name .git -prune -o -type f -print | LC_ALL=C sort)
touch -d '25 minutes ago' chapters/03_results.tex
touch -d '5 hours ago' analysis/plots.R
touch -d '36 hours ago' chapters/05_conclusion.tex
touch -d '4 days ago' chapters/04_discussion.tex
touch -d '5 days ago' notes/ideas.txt
touch -d '11 days ago' build/main.pdf
touch -d '18 days ago' figures/fig2_mowing.pdf
touch -d '430 days ago' archive/proposal.tar.gz
touch -d '520 days ago' figures/drafts/sketch.eps
git update-index -q --refresh || true
