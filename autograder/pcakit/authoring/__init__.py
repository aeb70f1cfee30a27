"""What an author runs: generating, proving and copying a course."""
