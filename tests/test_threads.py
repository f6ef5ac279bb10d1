from threadpoolctl import threadpool_info, threadpool_limits

from talkturn.threads import _libraries, one_blas_thread


def test_blas_has_one_thread_inside_and_its_own_number_afterwards():
    def counts():
        known = {library.filepath for library in _libraries()}
        return {info["num_threads"] for info in threadpool_info() if info["filepath"] in known}

    with threadpool_limits(2, "blas"):
        with one_blas_thread():
            assert counts() == {1}
        assert counts() == {2}
