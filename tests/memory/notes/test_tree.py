def test_it(cast):
    print(cast.member.read("/w/acme/notes/read/Projects/web/Notebook")[-2500:])
