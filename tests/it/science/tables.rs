//! Charts of CSV files.

use super::{assert_unsure, check, last_plan, plan, world, world_with_toolkit};

#[test]
fn a_chart_that_would_be_drawn_as_labels_is_not_sure() {
    let world = world();
    let late: String = (0..200).map(|step| format!("{step},1\n")).chain(["200,trace\n".to_owned()]).collect();
    for (rows, named) in [
        ("2024-01-01,10\n2024-01-02,M\n2024-01-03,9\n", "drawn as labels"),
        ("UTC,degree_C\n2024-01-01T00:00:00Z,10\n", "degree_C"),
        (&late, "trace"),
        ("2024-01-01,1\n2024-01-02,2\n2024-06-01,4\n", "do not rise evenly"),
    ] {
        world.write("m.csv", format!("\u{feff}date,temp\n{rows}"));
        let plan = plan(&world, "plot temp from m.csv");
        assert!(plan["sure"] == false && plan.to_string().contains(named), "{plan:#}");
    }
    world.write("m.csv", "date,temp\r\n2024-01-01,1\r\n2024-02-01,NA\r\n\r\n2024-03-01, 4\r\n2024-04-01,NaN\r\n");
    check([(plan(&world, "plot temp from m.csv"), "--x date --y temp")]);
}

#[test]
fn a_table_with_comments_or_another_separator_is_charted_from_a_plain_copy() {
    let world = world_with_toolkit();
    for text in [
        "\u{feff}# Mauna Loa, \"ppm\r\n\r\nyear,co2\r\n2000,369\r\n# a gap\r\n2001,371\r\n",
        "# Mauna Loa\n# year,co2\n2000,369\n2001,371\n",
        "year;co2\n2000;369\n2001;371\n",
    ] {
        world.write("m.csv", text);
        world.zyra(&["wizard", "-y", "--prompt", "plot m.csv"]).success();
        let copy = world.work.join("m-co2-plain.csv");
        assert_eq!(std::fs::read_to_string(&copy).unwrap(), "year,co2\n2000,369\n2001,371\n");
        std::fs::remove_file(copy).unwrap();
    }
    check([(
        last_plan(&world, &["plot m.csv", "at 200 dpi"]),
        "subset m.csv … --input m-co2-plain.csv --x year … --dpi 200",
    )]);
    world.write("m.csv", "# made by hand\nyear,co2\n2000,369\n2001,M\n");
    assert_eq!(plan(&world, "plot co2 from m.csv")["sure"], false);
    assert_eq!(world.zyra(&["data", "subset", "m.csv", "--output", "./m.csv"]).code, 2);
}

#[test]
fn a_number_that_marks_a_gap_is_told_from_a_value() {
    let world = world();
    let chart = |values: [&str; 3]| {
        let rows: String = (1..).zip(values).map(|(day, value)| format!("2024-01-0{day},{value}\n")).collect();
        world.write("m.csv", format!("date,temp\n{rows}"));
        plan(&world, "plot temp from m.csv")
    };
    for marker in ["-9999", "-99.99", "999.9", "1e20", "-32768"] {
        assert_unsure(&chart(["1", marker, "3"]), "looks like a missing value");
    }
    check(
        [["1003", "999.9", "1010"], ["40", "99", "41"], ["-80", "-99", "-110"]]
            .map(|values| (chart(values), "--y temp")),
    );
}

#[test]
fn another_table_that_lacks_the_column_says_so() {
    let world = world();
    world.write("m.csv", "Date,temp\n2024-01-01,1\n2024-01-02,3\n");
    let plan = last_plan(&world, &["plot the temperature from obs.csv", "same for m.csv"]);
    assert_unsure(&plan, "the column temp_c of the last plan is not in this file");
    assert!(super::lines(&plan)[0].contains("--input m.csv --x Date --y temp "), "{plan:#}");
}
