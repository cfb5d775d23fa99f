#include "harness/looks.hpp"

#include <gtest/gtest.h>

namespace accord::check {

TEST(Looks, ALookThatKeepsFailingIsLeftWhateverCameBefore) {
  Looks looks;
  for (int round = 0; round < 10; ++round) {
    const Trial::Look failing = looks.best();
    looks.score(-100);
    EXPECT_TRUE(looks.change_if_behind()) << "round " << round;
    EXPECT_NE(looks.best(), failing);
  }
}

TEST(Looks, ALookThatHasServedOutlastsAHiccup) {
  Looks looks;
  looks.score(3);
  looks.score(-2);
  EXPECT_FALSE(looks.change_if_behind());
  EXPECT_EQ(looks.best(), Trial::Look::overtaking);
}

}  // namespace accord::check
