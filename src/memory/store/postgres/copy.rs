//! Whole tables, in and out, a batch at a time.

use tokio_postgres::types::{ToSql, Type};

use super::Session;
use super::connection::Parameters;
use crate::memory::Result;
use crate::memory::store::rows::BATCH;
use crate::memory::store::{Cell, Row, Table};

impl Session<'_> {
    pub(super) fn in_batches(
        &mut self,
        sql: &str,
        parameters: &Parameters<'_>,
        visit: &mut dyn FnMut(&[tokio_postgres::Row]) -> Result<()>,
    ) -> Result<()> {
        self.run(&format!("DECLARE batches NO SCROLL CURSOR FOR {sql}"), parameters)?;
        loop {
            match self.connection().query_once(&format!("FETCH {BATCH} FROM batches"))?.as_slice() {
                [] => return self.connection().script("CLOSE batches").map(drop),
                rows => visit(rows)?,
            }
        }
    }

    pub(super) fn copy_out(&mut self, table: &Table, visit: &mut dyn FnMut(&[Row]) -> Result<()>) -> Result<()> {
        self.in_batches(&table.select("zyra_"), &[], &mut |rows| {
            visit(&rows.iter().map(cells).collect::<Result<Vec<_>>>()?)
        })
    }

    /// Each column travels as one array.
    pub(super) fn copy_in(&mut self, table: &Table, rows: &[Row]) -> Result<()> {
        let (mut arrays, mut casts): (Vec<Box<dyn ToSql + Sync + '_>>, Vec<_>) = (Vec::new(), Vec::new());
        for (index, name) in table.columns.split(", ").enumerate() {
            let column = rows.iter().map(|row| &row[index]);
            let (array, kind): (Box<dyn ToSql + Sync + '_>, _) = match name {
                "position" | "revision" | "expires_at" | "due_at" => {
                    (Box::new(column.map(Cell::integer).collect::<Vec<_>>()), "bigint")
                }
                "vector" => (Box::new(column.map(Cell::bytes).collect::<Vec<_>>()), "bytea"),
                _ => (Box::new(column.map(Cell::text).collect::<Vec<_>>()), "text"),
            };
            arrays.push(array);
            casts.push(format!("${}::{kind}[]", index + 1));
        }
        if table.name == "records" {
            for row in rows {
                let position = row.first().and_then(Cell::integer).unwrap_or_default();
                self.index(position, None, row.last().and_then(Cell::text))?;
            }
        }
        let sql = format!("INSERT INTO zyra_{} SELECT * FROM unnest({})", table.name, casts.join(", "));
        self.run(&sql, &arrays.iter().map(|array| &**array).collect::<Vec<_>>())
    }
}

pub(super) fn cells(row: &tokio_postgres::Row) -> Result<Row> {
    let cells = row.columns().iter().enumerate().map(|(index, column)| {
        let cell = match *column.type_() {
            Type::INT8 => row.try_get::<_, Option<_>>(index)?.map(Cell::Integer),
            Type::BYTEA => row.try_get::<_, Option<_>>(index)?.map(Cell::Bytes),
            _ => row.try_get::<_, Option<_>>(index)?.map(Cell::Text),
        };
        Ok(cell.unwrap_or(Cell::Null))
    });
    cells.collect()
}
