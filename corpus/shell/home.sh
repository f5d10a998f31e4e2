#!/usr/bin/env bash
# A household's folder, with a small git repository at the top.
set -euo pipefail
umask 022

put() { local file=$1; shift; printf '%s\n' "$@" > "$file"; }
blob() { printf '%s\n' "$2" > "$2"; truncate -s "$1" "$2"; }
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
save() {
  export GIT_AUTHOR_DATE="$2T12:00:00Z" GIT_COMMITTER_DATE="$2T12:00:00Z"
  git commit -q --author="$1 <$1@example.com>" -m "$3"
}

mkdir -p documents/{taxes,school,letters,scans} photos/{beach,birthday,to_print} \
  music/{rock,jazz} downloads/old recipes budget contacts notes backup
git init -q -b main
git config user.name noor
git config user.email noor@example.com

put .gitignore photos/ music/ downloads/ backup/ documents/
put todo.txt 'call the dentist' 'DONE pay rent' 'fix the bike' '' 'URGENT renew passport' 'DONE book the vet' 'clean the garage'
put shopping.txt milk eggs bread Apples milk '' coffee butter eggs rice
put recipes/pancakes.md '# Pancakes' 'Serves 4' '' '- 2 eggs' '- 200g flour' '- 300ml milk' '- 1 tbsp sugar' '' 'Whisk and fry.'
put recipes/chili.md '# Chili' 'Serves 6' '' '- 500g beef' '- 2 cans beans' '- 3 cloves garlic' '- 1 onion' '' 'Simmer for an hour.' 'Top with cilantro.'
git add .
save noor 2024-01-06 'Start the family lists'
put budget/expenses.csv date,item,category,amount,who 2024-01-03,rent,housing,950,noor 2024-01-09,groceries,food,84.5,theo 2024-01-20,cinema,fun,32,bea 2024-02-02,electricity,housing,71.25,theo 2024-02-11,pizza,food,27,bea 2024-02-18,groceries,food,102.75,noor 2024-03-01,bus pass,travel,45,theo 2024-03-14,concert,fun,120,noor 2024-03-22,bakery,food,9.5,theo
put budget/expenses_2023.csv date,item,category,amount,who 2023-11-03,rent,housing,900,noor 2023-12-20,presents,fun,210,theo
printf '%s\t%s\t%s\t%s\n' bill cost due paid water 28 5 yes internet 40 12 no phone 22 18 yes insurance 65 27 no > budget/bills.tsv
put budget/subscriptions.json '[{"name":"movies","price":13,"active":true},{"name":"gym","price":35,"active":false},{"name":"music","price":10,"active":true},{"name":"newspaper","price":6,"active":true}]'
git add .
save theo 2024-02-10 'Add the budget'
git tag january
git branch old-budget
put contacts/contacts.csv name,phone,email,city,birthday Gran,555-0101,gran@example.org,Leeds,1948-05-02 Ravi,555-0134,ravi@example.com,York,1986-11-19 Lena,555-0177,,Leeds,1990-05-23 Omar,555-0142,omar@example.com,Bath,1979-08-07 Juno,555-0168,juno@example.org,Leeds,2001-02-14
put contacts/party.txt Ravi Lena Omar Juno Gran Kit
put contacts/rsvp.txt Lena Gran Kit
put house.json '{"address":{"street":"12 Elm Row","city":"Leeds"},"wifi":{"name":"elmnet","channel":6},"thermostat":{"day":20,"night":16},"pets":["Biscuit","Mochi"]}'
git add .
save noor 2024-03-02 'Add contacts and house details'
put 'recipes/banana bread.md' '# Banana bread' 'Serves 8' '- 3 bananas' '- 2 eggs' '- 250g flour' '- 80g butter' '- 100g sugar' '- walnuts' 'Bake at 180C.'
put recipes/soup.txt 'Tomato soup' 'Serves 2' '- 6 tomatos' '- 1 onion' '- Garlic' 'Blend the tomatos.'
git add .
save bea 2024-03-20 'Add banana bread and soup'
git tag spring
git checkout -q -b vegan
put recipes/tofu.md '# Tofu stir fry' '- tofu' '- soy sauce'
git add .
save bea 2024-04-01 'Try a tofu recipe'
git checkout -q main
put notes/chores.txt 'mon: theo dishes' 'tue: bea bins' 'wed: noor laundry' 'thu: theo hoover' 'fri: bea dishes' 'sat: theo garden'
put notes/diary.txt '2024-03-01 Rain all day' '2024-03-09 Took Biscuit to the vet' '2024-04-02 Beach trip with Gran' '2024-04-15 Biscuit ate a sock' '2024-05-02 Cake for Gran'
git add .
save theo 2024-05-03 'Add chores and diary'
echo '- blueberries' >> recipes/pancakes.md
git stash push -q -m 'blueberry idea'
echo 'sun: noor cooking' >> notes/chores.txt
git add notes/chores.txt
echo 'buy a gift for gran' >> todo.txt
echo bananas >> shopping.txt

put notes/movies.txt Up Alien Jaws Coco Alien Heat
put notes/steps.txt 8200 10450 3900 12010 7600
put notes/boiler.log '2024-01-04 OK pressure 1.5' '2024-01-19 ERROR low pressure' '2024-02-02 OK pressure 1.4' '2024-02-21 WARN slow start' '2024-03-08 ERROR no flame'
: > notes/ideas.txt
put .gift_ideas 'theo: headphones' 'bea: skates'
blob 88K documents/taxes/tax_2022.pdf
blob 93K documents/taxes/tax_2023.pdf
blob 14K documents/taxes/tax_2023_draft.pdf
blob 150K documents/lease.pdf
blob 61K 'documents/car insurance.pdf'
blob 21K documents/cv.docx
blob 19K documents/cv_old.docx
blob 23K documents/cv_final.docx
put documents/school/essay.txt 'The Romans built roads.' 'The roads were straight.' '' 'Teh army marched on the roads every day.'
put documents/school/essay.txt.bak 'The Romans built roads.'
put documents/school/grades.csv subject,score maths,78 history,91 art,66 science,84
printf 'Dear landlord,\r\nThe tap still leaks.  \r\nRegards, Noor\r\n' > documents/letters/landlord.txt
put documents/letters/thanks.txt 'Dear NAME,' 'Thank you for the present.' 'Love, Bea'
blob 210K photos/beach/IMG_001.jpg
blob 185K photos/beach/IMG_002.jpg
blob 172K photos/beach/IMG_003.JPG
cp photos/beach/IMG_001.jpg 'photos/beach/IMG_001 copy.jpg'
blob 1600K photos/beach/waves.mp4
blob 131K photos/birthday/IMG_001.jpg
blob 76K photos/birthday/cake.jpg
blob 42K photos/birthday/candles.png
blob 8K photos/birthday/blurry.jpg
blob 56K photos/biscuit.jpeg
put photos/beach/.DS_Store finder
put photos/birthday/Thumbs.db thumbs
blob 47K 'music/rock/01 Loud Morning.mp3'
blob 44K 'music/rock/02 Gravel Road.mp3'
blob 38K music/jazz/blue_hour.mp3
blob 112K music/jazz/late_tram.flac
blob 27K music/voice_memo.wav
put music/roadtrip.m3u 'rock/01 Loud Morning.mp3' jazz/blue_hour.mp3 'rock/02 Gravel Road.mp3'
blob 160K downloads/setup.exe
blob 12K downloads/ticket.pdf
cp downloads/ticket.pdf 'downloads/ticket (1).pdf'
blob 31K downloads/lease.pdf
blob 34K downloads/movie.mp4.part
blob 6K downloads/meme.png
blob 9K 'downloads/Screenshot 1.png'
blob 25K downloads/podcast.mp3
blob 17K downloads/old/manual.pdf
: > downloads/untitled.txt
printf '%s\n' date,amount 2024-01-03,-950 2024-01-25,2100 | gzip -n > downloads/statement.csv.gz
put backup/todo.txt 'call the dentist' 'return library books'
put backup/contacts.csv name,phone,email,city,birthday Gran,555-0100,gran@example.org,Leeds,1948-05-02
tar --sort=name --mtime=2024-01-01 --owner=0 --group=0 -cf - recipes/chili.md recipes/soup.txt | gzip -n > backup/recipes.tar.gz
put tidy.sh '#!/bin/sh' 'echo tidy'
ln -s budget/expenses.csv money
ln -s documents/passport.pdf passport
chmod 600 .gift_ideas
chmod 444 documents/lease.pdf
chmod 755 downloads/setup.exe
chmod 666 downloads/meme.png

age=104
while IFS= read -r file; do
  touch -d "$age days ago" "$file"
  age=$((age + 1))
done < <(find . -name .git -prune -o -type f -print | LC_ALL=C sort)
while read -r amount unit file; do
  touch -d "$amount $unit ago" "$file"
done <<'AGES'
20 minutes todo.txt
5 hours shopping.txt
9 hours downloads/Screenshot 1.png
3 days downloads/ticket (1).pdf
4 days downloads/ticket.pdf
5 days photos/birthday/cake.jpg
10 days downloads/meme.png
11 days budget/expenses.csv
18 days downloads/podcast.mp3
20 days documents/cv_final.docx
22 days photos/birthday/candles.png
44 days downloads/movie.mp4.part
49 days downloads/lease.pdf
410 days downloads/setup.exe
500 days downloads/old/manual.pdf
600 days documents/taxes/tax_2022.pdf
900 days documents/cv_old.docx
AGES
