-- Search reads postings in place of a GIN index, which holds no counts. postings.rs describes them.
CREATE TABLE zyra_postings (term text COLLATE "C" NOT NULL, block bigint NOT NULL, postings bytea NOT NULL);
ALTER TABLE zyra_postings ALTER postings SET STORAGE EXTERNAL;
INSERT INTO zyra_postings
SELECT term, position / 1024, string_agg(
    int2send((position % 1024)::int2) || int2send(least(repeats, 32767)::int2) || int2send(least(size, 32767)::int2), ''
)
FROM zyra_records, LATERAL (
    SELECT term COLLATE "C" AS term, count(*) AS repeats, sum(count(*)) OVER () AS size
    FROM unnest(string_to_array(terms, ' ')) AS term WHERE term <> '' GROUP BY 1
) AS held
GROUP BY 1, 2;
ALTER TABLE zyra_postings ADD PRIMARY KEY (term, block);
DROP TABLE zyra_terms;
ALTER TABLE zyra_records DROP COLUMN words;

-- The planner's statistics quote values, which would outlive an erased record. Restating a type drops those there are.
ALTER TABLE zyra_records
    ALTER data TYPE text, ALTER terms TYPE text, ALTER session TYPE text, ALTER fingerprint TYPE text COLLATE "C",
    ALTER data SET STATISTICS 0, ALTER terms SET STATISTICS 0, ALTER session SET STATISTICS 0,
    ALTER fingerprint SET STATISTICS 0;
ALTER TABLE zyra_proposals
    ALTER data TYPE text, ALTER fingerprint TYPE text COLLATE "C",
    ALTER data SET STATISTICS 0, ALTER fingerprint SET STATISTICS 0;
ALTER TABLE zyra_revisions ALTER data TYPE text, ALTER data SET STATISTICS 0;
ALTER TABLE zyra_entries ALTER value TYPE text, ALTER value SET STATISTICS 0;
ALTER TABLE zyra_jobs ALTER data TYPE text, ALTER data SET STATISTICS 0;
ALTER TABLE zyra_vectors ALTER vector TYPE bytea, ALTER vector SET STATISTICS 0;
ALTER TABLE zyra_postings ALTER term SET STATISTICS 0, ALTER postings SET STATISTICS 0;
