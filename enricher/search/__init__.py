"""A reader's search: words, any or all or none of a facet's values, and the counts that go with them."""
