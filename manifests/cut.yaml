commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [column, field, extract columns, select columns, cut]
    arguments:
      file: { kind: file, role: input }
      --fields: { cues: [column _, field _, _ column, _ field] }
      --characters: { cues: [characters _] }
      --delimiter: { cues: [delimiter _, separator _, separated by _], values: { ",": [comma], ":": [colon], ";": [semicolon] } }
      --complement: { cues: [except, all but, complement] }
    examples:
      - { request: show column 2 of table.csv, command: "cut -d , -f 2 table.csv" }
      - { request: extract column 2 from table.csv, command: "cut -d , -f 2 table.csv" }
