import math

from tui.app.debouncer import KeyDebouncer


def debounce_presses(*press_times, paint_time=0):
    debouncer = KeyDebouncer()
    return [debouncer.accept_press(press_time, paint_time) for press_time in press_times]


def test_presses_slower_than_debounce_interval_are_accepted():
    assert debounce_presses(1, 1.16, 1.32) == [True, True, True]


def test_auto_repeat_is_accepted_once():
    assert debounce_presses(1, 1.14, 1.28, 1.42, 2) == [True, False, False, False, True]


def test_press_before_paint_is_rejected_and_restarts_interval():
    assert debounce_presses(0.95, 1.05, 1.5, paint_time=1) == [False, False, True]


def test_presses_are_rejected_until_quote_is_painted():
    assert debounce_presses(1, 5, paint_time=math.inf) == [False, False]
