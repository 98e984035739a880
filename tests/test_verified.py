"""What "verified" means: the library equals the plain solutions that students write, and they equal outside oracles."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import linregress, zscore
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.manifold import LocallyLinearEmbedding
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.neighbors import NearestNeighbors

from course_lib import geometry, lle, regression
from course_lib.exercises.bank import EXERCISES

pytestmark = pytest.mark.parametrize("seed", range(12))


class Plain:
    def __getattr__(self, name):
        return EXERCISES[name].solution


plain = Plain()


def agree(library, student, oracle, tolerance=1e-9):
    scale = np.abs(student).max()
    np.testing.assert_allclose(library, student, rtol=0, atol=tolerance * scale)
    np.testing.assert_allclose(student, oracle, rtol=0, atol=tolerance * scale)


def examples(seed):
    random = np.random.default_rng(seed)
    x = random.normal(random.uniform(-3, 3), random.uniform(0.5, 3), random.integers(3, 80))
    return x, (random.normal(0, 4) * x + random.normal(5, 2, len(x))) * 10.0 ** random.integers(-3, 6)


def points(seed):
    """On either side of 12 dimensions, and with k on either side of D: the fast code takes another way for each."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(random.integers(60, 280), [2, 3, 9, 30][seed % 4]))
    return X * random.uniform(0.5, 2, X.shape[1]) + 5, int(random.integers(8, 20))


def upright(Y):
    return Y * np.sign(Y[np.abs(Y).argmax(axis=0), np.arange(Y.shape[1])])


def test_the_line_its_cost_and_its_gradient(seed):
    x, y = examples(seed)
    theta = np.random.default_rng(seed).normal(size=2) * y.std()

    def half_mse(theta):
        return mean_squared_error(y, np.polyval(theta[::-1], x)) / 2

    agree(regression.predict(x, *theta), plain.predict(x, *theta), np.polyval(theta[::-1], x))
    agree(regression.cost(x, y, *theta), plain.cost(x, y, *theta), half_mse(theta))
    slopes = [approx_fprime(theta, half_mse, side * y.std()) for side in (1e-3, -1e-3)]
    agree(regression.gradient(x, y, *theta), plain.gradient(x, y, *theta), np.mean(slopes, axis=0), 1e-7)


def test_gradient_descent_step_for_step(seed):
    x, y = examples(seed)
    alpha = 0.8 * regression.critical_learning_rate(x)
    run, (*theta, costs) = regression.gradient_descent(x, y, alpha, 40), plain.descend(x, y, 0.0, 0.0, alpha, 40)
    np.testing.assert_allclose(run.costs, costs, rtol=1e-9)
    # One batch step is the average of the steps that scikit-learn takes from there on each example alone.
    settings = {"penalty": None, "learning_rate": "constant", "eta0": alpha, "max_iter": 1, "tol": None}
    models = [SGDRegressor(**settings).fit([[a]], [b], [theta[1]], [theta[0]]) for a, b in zip(x, y, strict=True)]
    step = np.mean([(model.intercept_[0], model.coef_[0]) for model in models], axis=0)
    agree(regression.gradient_descent(x, y, alpha, 41).path[-1], plain.step(x, y, *theta, alpha), step)


def test_standard_units_the_best_line_and_its_score(seed):
    x, y = examples(seed)
    best, over_z = linregress(x, y), linregress(zscore(x), y)
    line, theta = (best.intercept, best.slope), (over_z.intercept, over_z.slope)
    agree(regression.standardize(x), plain.standardize(x), zscore(x))
    agree(regression.least_squares(x, y), plain.least_squares(x, y), line)
    agree(regression.original_units(x, *theta), plain.original_units(x, *theta), line)
    agree(regression.r_squared(y, y[::-1]), plain.r_squared(y, y[::-1]), r2_score(y, y[::-1]))


def test_several_features_end_where_the_students_gradient_is_zero(seed):
    X, _ = points(seed)
    y = np.random.default_rng(seed).normal(size=len(X))
    theta, model = regression.fit_features(X, y), LinearRegression().fit(X, y)
    np.testing.assert_allclose(plain.matrix_gradient(np.c_[np.ones(len(X)), X], y, theta), 0, atol=1e-10)
    np.testing.assert_allclose(theta, [model.intercept_, *model.coef_], atol=1e-9)


def test_projection_and_thickness(seed):
    X, _ = points(seed)
    model = PCA().fit(X)
    shadow = plain.project(X - X.mean(axis=0), geometry.principal_axes(X)[0][0])[:, None]
    agree(upright(geometry.pca(X, 1)), upright(shadow), upright(model.transform(X)[:, :1]))
    agree(geometry.thickness(X), plain.thickness(X), model.singular_values_[-1] / model.singular_values_[0])


def test_each_step_of_lle_and_the_whole(seed):
    X, k = points(seed)
    neighbors = lle.nearest_neighbors(X, k)
    agree(neighbors, plain.find_neighbors(X, k), NearestNeighbors(n_neighbors=k).fit(X).kneighbors()[1])

    theirs = LocallyLinearEmbedding(n_neighbors=k, eigen_solver="dense").fit(X)
    weights, W = lle.reconstruction_weights(X, neighbors), np.zeros((len(X), len(X)))
    for i, row in enumerate(neighbors):
        W[i, row] = plain.find_weights(X[i], X[row])
    np.testing.assert_allclose(weights, np.take_along_axis(W, neighbors, axis=1), atol=1e-9)
    oracle = upright(theirs.embedding_)
    agree(lle.embed(neighbors, weights), upright(plain.embed(plain.build_M(W), 2)), oracle, 1e-5)
    agree(lle.locally_linear_embedding(X, k), upright(plain.my_lle(X, k, 2)), oracle, 1e-5)

    new = X[:7] + 0.3
    placed = [plain.place(point, X, theirs.embedding_, k) for point in new]
    agree(lle.place(new, X, theirs.embedding_, k), placed, theirs.transform(new))
