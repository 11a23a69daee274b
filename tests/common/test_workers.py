import re

from vowelscope.common.workers import start_each


def test_a_call_that_hangs_with_the_gil_costs_only_itself():
    def hang_on_one(number):
        return re.match(r"(a+)+b", "a" * 60) if number == 1 else number

    assert list(start_each(hang_on_one, [(number,) for number in range(4)], limit_s=1)) == [0, None, 2, 3]
