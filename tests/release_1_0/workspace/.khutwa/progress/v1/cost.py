from __future__ import annotations

import numpy as np

def cost(x, y, theta_0, theta_1):
    "متوسط مربعات الأخطاء، مقسومًا على 2"
    return np.mean((theta_0 + theta_1 * x - y) ** 2) / 2

