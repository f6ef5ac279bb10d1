"""The models that Park et al. 2019 and Hasan et al. 2016 compare, as turn classifiers."""
