"""The checks. Each module is found automatically, and its checks are shown in the order of their kinds.

potential_constants   Sections 1, 3, F, G.1-G.4 and H, and the packing potential, replayed in sympy
lipschitz_constants   Appendix A, replayed in sympy
relu_constants        Appendices B and C, replayed in sympy
network_constants     Sections G.4 and G.5, the sensitivities of a network, and the activations
lipschitz_upper       the derived upper bounds for Lipschitz classes
lipschitz_lower       the grids of A.7 to A.9, and the derived lower bounds
relu_upper            the derived upper bounds for ReLU classes
constructions         the adversaries for networks, with weights for their branches
finite_potentials     potentials, dimension and loss on finite classes
finite_shattering     the fat-shattering lemmas on finite classes, and Rademacher averages on small trees
covers                covers built and counted
attacks               Lipschitz constants attacked on real networks
learners              learners against adversaries
hardness              Appendix D
crossings             no upper bound falls below a lower bound
counterexamples       the witnesses against refuted statements
repairs               the witnesses against single steps of proofs whose statements are true
"""
