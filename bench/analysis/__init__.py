"""From stored replications to means, standard errors and paired differences."""
