from shrinklab.reports.model.rounding import distinct_texts, justified_digits, number_text


def test_digits_follow_the_standard_errors():
    assert justified_digits([0.31, 0.52, 0.47], [0.004, 0.006, 0.008]) == [3, 3, 3]
    assert justified_digits([0.31, 0.52, 0.4, 812.0, 3e9], [0.004, 0.006, 0.005, 240.0, 1e9]) == [3, 3, 3, 0, None]
    assert justified_digits([10.0, 20.0], [0.0, 0.0]) == [0, 0]
    assert [number_text(-0.0001, 2), number_text(3.14e9), number_text(2e-9)] == ["0.00", "3.14e9", "2e-9"]


def test_close_values_keep_different_texts():
    assert distinct_texts([0.031622776, 50.0, 1e6]) == ["0.03162", "50", "1000000"]
    assert distinct_texts([0.999991, 0.999992]) == ["0.999991", "0.999992"]
