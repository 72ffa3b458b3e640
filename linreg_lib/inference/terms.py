"""Which terms of a formula lie inside which interactions (chapters 6 and 22)."""

from linreg_lib.design import Design, quote


def containing(design: Design, term: str) -> list[str]:
    """Return the interactions that contain a term, as a:b and a:b:c contain a."""
    return [t for t, factors in design.factors.items() if set(design.factors[term]) < set(factors)]


def held_at(design: Design, terms: list[str], categories: bool = True) -> str:
    """Say where the other factors stand when these terms are tested without their interactions."""
    places = {}
    for term in terms:
        above = set(containing(design, term)) - set(terms)
        for factor in {f for t in above for f in design.factors[t]} - set(design.factors[term]):
            if factor not in design.categories:
                places[factor] = "0"
            elif categories:
                level = design.references.get(factor)
                places[factor] = "averaged over" if level is None else quote(level)
    return " and ".join(f"{factor} is {places[factor]}" for factor in sorted(places))
