"""What to review next: the queue, lists of records, deadlines, times and progress."""
