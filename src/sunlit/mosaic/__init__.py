"""Would these harmless records, with what is already public, give a secret away?"""
