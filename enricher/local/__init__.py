"""What we download and run on this machine: language models, and the private Redis and OpenSearch."""
