"""Policy approval: prose approved by rule, under a licence that a checked sample has earned."""
