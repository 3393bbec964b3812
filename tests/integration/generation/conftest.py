import pytest

from engine.config.options import STYLES


@pytest.fixture(params=STYLES)
def style(request):
    return request.param
