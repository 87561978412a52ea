# lp cached run, version 1
GOTO http://203.0.113.7
# [model step 2] look at the book about birds
# the 'A Field Guide to Owls' link
CLICK 'a[href="/books/owls"]'
ASSERT 'body' '12 in stock'
# [end]
