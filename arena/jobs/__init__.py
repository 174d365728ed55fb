"""Background work that the database owns. docs/jobs.md explains it and shows how to add a kind.

models     Job, to subclass, and the rows behind it
leases     how one worker comes to hold a job or a batch
slices     what a job sees while it is held: the clock, its memory and one commit
worker     what happens to a message
broker     sending one
sweeper    sending again whatever is overdue
"""
