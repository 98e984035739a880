"""LLE against scikit-learn and a dense SVD, and what must leave it unchanged."""

import re
import tracemalloc

import numpy as np
import pytest
from scipy.linalg import subspace_angles
from scipy.spatial.distance import cdist
from scipy.stats import special_ortho_group
from sklearn.datasets import make_swiss_roll
from sklearn.decomposition import PCA
from sklearn.manifold import LocallyLinearEmbedding

from course_lib import CourseError
from course_lib.datasets import swiss_roll
from course_lib.geometry import layer_jumps, pca, recovered
from course_lib.lle import embed, locally_linear_embedding, nearest_neighbors, place, reconstruction_weights
from course_lib.neighbors import closed_groups


def bent_sheet(seed, m=200, dimensions=3):
    random = np.random.default_rng(seed)
    u, v = random.random((2, m))
    flat = np.column_stack([np.cos(3 * u), v, np.sin(3 * u)]) @ special_ortho_group.rvs(dimensions, 1, seed)[:3]
    return flat + random.normal(0, 0.003, flat.shape)


def assert_same_but_for_signs(Y, expected, tolerance=1e-6):
    np.testing.assert_allclose(Y * np.sign((Y * expected).sum(axis=0)), expected, atol=tolerance)


def test_the_roll_is_scikit_learns():
    np.testing.assert_allclose(swiss_roll(noise=0.3)[0], make_swiss_roll(1000, noise=0.3, random_state=0)[0])
    assert swiss_roll()[0][0] == pytest.approx([-8.85708287, 12.45048569, -4.38885338])


@pytest.mark.parametrize(("dimensions", "k", "d"), [(3, 12, 2), (3, 30, 3), (8, 7, 1), (40, 10, 2), (300, 15, 4)])
def test_it_matches_scikit_learn(dimensions, k, d):
    X, new = np.split(bent_sheet(k, 320, dimensions), [300])
    theirs = LocallyLinearEmbedding(n_neighbors=k, n_components=d, eigen_solver="dense").fit(X)
    assert_same_but_for_signs(locally_linear_embedding(X, k, d), theirs.embedding_)
    np.testing.assert_allclose(place(new, X, theirs.embedding_, k), theirs.transform(new), atol=1e-9)


@pytest.mark.parametrize("dimensions", [1, 3, 13, 200])
@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1e7, 1), (0, 1e-30), (0, 1e30)])
def test_neighbours_match_a_table_of_all_distances(dimensions, offset, unit):
    X = np.random.default_rng(dimensions).normal(size=(300, dimensions)) * unit + offset
    np.testing.assert_array_equal(nearest_neighbors(X, 7), cdist(X, X).argsort(axis=1)[:, 1:8])


def test_neighbours_are_exact_in_tight_clumps_that_lie_far_apart():
    random = np.random.default_rng(0)
    X = np.repeat(random.normal(0, 1e3, (4, 100)), 100, axis=0) + random.normal(0, 0.1, (400, 100))
    np.testing.assert_array_equal(nearest_neighbors(X, 5), cdist(X, X).argsort(axis=1)[:, 1:6])


def test_random_graphs_match_a_dense_svd():
    outcomes = []
    for seed in range(150):
        random = np.random.default_rng(seed)
        m, k = random.integers(12, 70), random.choice([2, 2, 3, 3, 4, 6])
        X = random.normal(size=(m, random.integers(2, 6))) * random.lognormal(0, 0.7, (m, 1))
        neighbors = nearest_neighbors(X, k)
        weights, A = reconstruction_weights(X, neighbors), np.eye(m)
        np.put_along_axis(A, neighbors, -weights, axis=1)
        _, sizes, vectors = np.linalg.svd(A)
        zeros = int((sizes < 1e-12).sum())
        assert closed_groups(neighbors).max() + 1 == zeros, seed
        if zeros == 1:
            assert subspace_angles(embed(neighbors, weights, 2), vectors[-3:-1].T).max() < 1e-6, seed
        else:
            with pytest.raises(CourseError, match="closed groups"):
                embed(neighbors, weights)
            Y = embed(neighbors, weights, 2, allow_collapse=True)
            np.testing.assert_allclose(np.linalg.norm(A @ Y, axis=0), sizes[[-2, -3]], atol=1e-8)
        outcomes.append(zeros == 1)
    assert 20 < sum(outcomes) < 130  # Both kinds were tried.


@pytest.mark.parametrize("seed", range(8))
def test_moving_turning_scaling_and_reordering_change_nothing(seed):
    random, X = np.random.default_rng(seed), bent_sheet(seed, dimensions=[3, 20][seed % 2])
    Y, order = locally_linear_embedding(X, 10), random.permutation(len(X))
    turn = special_ortho_group.rvs(X.shape[1], 1, seed)
    for changed in (X + random.normal(0, 100, X.shape[1]), X @ turn, X * 10.0 ** random.integers(-20, 20)):
        np.testing.assert_allclose(locally_linear_embedding(changed, 10), Y, atol=1e-6)
    np.testing.assert_array_equal(locally_linear_embedding(X[order], 10), Y[order])
    np.testing.assert_allclose(Y.T @ Y, np.eye(2), atol=1e-9)
    np.testing.assert_allclose(Y.sum(axis=0), 0, atol=1e-9)


def test_the_published_scores_on_the_roll():
    X, sheet = swiss_roll()
    for k, scores in {8: (0.999, 0.003), 10: (1, 0.788), 12: (1, 0.719), 20: (0.484, 0.366)}.items():
        assert recovered(locally_linear_embedding(X, k), sheet) == pytest.approx(scores, abs=6e-4)
    assert [len(layer_jumps(nearest_neighbors(X, k), sheet)) for k in (15, 16)] == [0, 1]
    assert_same_but_for_signs(pca(X), PCA(2).fit_transform(X))


def test_the_articles_run_is_refused_for_its_three_closed_groups():
    X, _ = swiss_roll()
    groups = closed_groups(nearest_neighbors(X, 5))
    assert sorted(np.bincount(groups[groups >= 0])) == [6, 7, 18]
    with pytest.raises(CourseError, match=r"3 of them.*is 6\."):
        locally_linear_embedding(X, 5)


def test_identical_rows_share_a_place_and_the_rest_keep_their_order():
    places = locally_linear_embedding([0, 0, 1, 2, 3], 2, 1)[:, 0]
    assert places[0] == places[1]
    assert abs(np.sign(np.diff(places[1:])).sum()) == 3


def test_two_groups_name_the_k_that_joins_them(language):
    X = [0, 1, 2, 100, 101, 102]
    with pytest.raises(CourseError, match=r"\b3\.$") as caught:
        locally_linear_embedding(X, 2, 1)
    assert bool(re.search("[ء-ي]", str(caught.value))) == (language == "ar")
    assert locally_linear_embedding(X, 3, 1).shape == (6, 1)


@pytest.mark.parametrize(("k", "d"), [(6, 1), (0, 1), (2.5, 1), (3, 6), (3, 0)])
def test_impossible_settings_name_the_largest_allowed(k, d):
    with pytest.raises(CourseError, match="from 1 to 5"):
        locally_linear_embedding(bent_sheet(0, 6), k, d)


@pytest.mark.parametrize("m", [2, 3, 4, 7])
def test_the_largest_allowed_settings_work(m):
    Y = locally_linear_embedding(bent_sheet(m, m), m - 1, m - 1)
    np.testing.assert_allclose(Y.T @ Y, np.eye(m - 1), atol=1e-9)


def test_a_gap_is_named_and_small_integers_do_not_overflow():
    pixels = np.random.default_rng(0).integers(0, 256, (60, 30))
    np.testing.assert_array_equal(locally_linear_embedding(pixels.astype(np.uint8)), locally_linear_embedding(pixels))
    with pytest.raises(CourseError, match=re.escape("X[4, 2]")):
        locally_linear_embedding(np.where(np.arange(1800).reshape(60, 30) == 122, np.nan, pixels))


def test_memory_stays_bounded():
    X = np.random.default_rng(0).normal(size=(300, 500))
    tracemalloc.start()
    locally_linear_embedding(X, 100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25e6  # All the offsets at once would take 120 MB.


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "spoil",
    [
        lambda X: X,
        lambda X: X + 1e4 * (np.arange(len(X)) % 2)[:, None],  # Two far clusters: single precision cannot tell.
        lambda X: X + 1e6,
        lambda X: X * 1e-24,
        lambda X: X * 1e30,
        lambda X: X.round() + X * 1e-7,  # Near ties.
    ],
)
def test_neighbours_in_many_dimensions_are_exact_at_any_scale(spoil, seed):
    random = np.random.default_rng(seed)
    X, k = spoil(random.normal(size=(random.integers(260, 500), random.integers(13, 80)))), random.integers(1, 25)
    exact, found = np.argsort(cdist(X, X), axis=1)[:, 1 : k + 1], nearest_neighbors(X, k)
    np.testing.assert_array_equal(found, exact)


@pytest.mark.parametrize("far", [1e6, 1e12, 1e20])
def test_one_wild_cell_moves_nobody_elses_neighbours(far):
    X = np.random.default_rng(1).normal(size=(500, 20))
    X[0, 3] = far
    np.testing.assert_array_equal(nearest_neighbors(X, 9)[1:], cdist(X, X).argsort(axis=1)[1:, 1:10])


def torus(side):
    u, v = np.reshape(np.meshgrid(*[np.arange(side) * 2 * np.pi / side] * 2), (2, -1))
    return np.column_stack([np.cos(u), np.sin(u), np.cos(v), np.sin(v)])


def circle(m):
    return np.column_stack([f(np.arange(m) * 2 * np.pi / m) for f in (np.cos, np.sin)])


@pytest.mark.parametrize(
    ("X", "k", "d"),
    [
        (torus(16), 8, 4),
        (torus(13), 4, 4),
        (circle(90), 2, 4),
        (1.2 ** np.arange(150), 4, 2),
        (1.2 ** np.arange(150), 4, 4),
        (1.1 ** np.arange(200), 6, 3),
        (np.random.default_rng(0).normal(size=(300, 40)), 9, 10),
    ],
    ids=lambda value: np.shape(value) or value,
)
def test_equal_and_widely_spread_eigenvalues_come_out_as_in_a_dense_svd(X, k, d):
    neighbors = nearest_neighbors(X, k)
    weights, A = reconstruction_weights(X, neighbors), np.eye(len(X))
    np.put_along_axis(A, neighbors, -weights, axis=1)
    Y, sizes = embed(neighbors, weights, d), np.linalg.svd(A)[1][::-1]
    np.testing.assert_allclose(np.linalg.norm(A @ Y, axis=0), sizes[1 : d + 1], rtol=1e-6, atol=1e-13)
    np.testing.assert_allclose(Y.T @ Y, np.eye(d), atol=1e-9)


def test_the_three_steps_refuse_identical_rows_and_tiny_values_are_refused():
    X = [[0], [0], [1], [2], [3]]
    with pytest.raises(CourseError, match="Rows 0 and 1 are the same point"):
        reconstruction_weights(X, nearest_neighbors(X, 2))
    with pytest.raises(CourseError, match="too tiny"):
        locally_linear_embedding(swiss_roll(200)[0] * 1e-158)
    np.testing.assert_allclose(*(locally_linear_embedding(swiss_roll(200)[0] * unit) for unit in (1e-99, 1)), atol=1e-6)
