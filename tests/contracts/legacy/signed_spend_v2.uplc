-- A Plutus V2 spending validator with one parameter, a key hash, which must be
-- among the required signers. They are field 8 of V2's transaction info.
(program 1.0.0
  [
    (lam head (lam tail (lam fields
      (lam owner (lam datum (lam redeemer (lam context
        [
          (lam search [search search])
          (lam search (lam signers
            -- `head` fails on an empty list, which is the rejection.
            (force [
              (force (builtin ifThenElse))
              [(builtin equalsData) [head signers] owner]
              (delay (con unit ()))
              (delay [search search [tail signers]])
            ])))
          [(builtin unListData)
            [head [tail [tail [tail [tail [tail [tail [tail [tail
              [fields [head [fields context]]]]]]]]]]]]]
        ])))))))
    (force (builtin headList))
    (force (builtin tailList))
    (lam record [(force (force (builtin sndPair))) [(builtin unConstrData) record]])
  ])
