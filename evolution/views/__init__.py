"""The pages about runs. Those for operators are served under the admin, by `evolution.admin`."""
