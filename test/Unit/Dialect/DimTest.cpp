#include "TestSupport.h"

#include "aoe/Dialect/Ascend/Dim.h"

using aoe::ascend::Dim;

namespace {

const Dim batch = Dim::symbol("batch");
const Dim seq = Dim::symbol("seq");

TEST(Dim, HasOneFormForEqualPolynomials) {
  EXPECT_EQ((batch + 1) * (seq - 2), seq * batch - batch * 2 + seq - 2);
  EXPECT_EQ(((batch + 1) * (seq - 2)).str(), "-2*batch+batch*seq+seq-2");
  EXPECT_EQ((seq - seq).getConstant(), 0);
}

TEST(Dim, DividesExactlyWhereItCan) {
  EXPECT_EQ((batch * seq * 768).floorDiv(seq * 64), batch * 12);
  EXPECT_EQ(((seq + 1) * batch * 8).floorDiv(seq + 1), batch * 8);
  EXPECT_EQ((seq + 1).floorDiv(2).str(), "floordiv(seq+1, 2)");
  EXPECT_EQ(Dim(-7).floorDiv(2).getConstant(), -4);
}

TEST(Dim, UnknownsSpreadAndEqualNothing) {
  EXPECT_FALSE(Dim::unknown() == Dim::unknown());
  EXPECT_TRUE((seq + Dim::unknown()).isUnknown());
  EXPECT_TRUE(seq.floorDiv(0).isUnknown());
  EXPECT_TRUE((Dim(INT64_MAX) + 1).isUnknown());
  EXPECT_TRUE((seq * INT64_MAX * 2).isUnknown());
}

TEST(Dim, ContradictsOnlyWithProof) {
  EXPECT_TRUE(seq.contradicts(-1));
  EXPECT_TRUE(seq.contradicts(seq + 1));
  EXPECT_FALSE(seq.contradicts(batch));
  EXPECT_FALSE(seq.contradicts(0));
  EXPECT_FALSE((seq - 2).contradicts(-1));
}

TEST(Dim, OrdersWhatItCanAndNamesTheRest) {
  EXPECT_EQ(Dim::max(seq, 0), seq);
  EXPECT_EQ(Dim::min(seq, 512).str(), "min(512, seq)");
  EXPECT_EQ(Dim::max(Dim::min(seq, 512), seq), seq);
}

TEST(Dim, StaysSmallAndKeepsItsSymbols) {
  Dim size = seq;
  for (int layer = 0; layer < 200; ++layer)
    size = Dim::max((size + 1).floorDiv(2), batch + size.floorDiv(3));
  aoe::ascend::SymbolSet symbols;
  size.collectSymbols(symbols);
  EXPECT_THAT(symbols, testing::ElementsAre("batch", "seq"));
  EXPECT_LT(size.str().size(), 100U);
}

} // namespace
