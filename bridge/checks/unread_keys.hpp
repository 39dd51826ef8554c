// The keys of a deck that a user's routine must read, and does not.
#pragma once

#include "bridge/checks/appraisal.hpp"
#include "bridge/decks/deck.hpp"
#include "bridge/model/changed_keys.hpp"

namespace viaduct::bridge {

/// A routine may have a model of its own, so it must read only the keys that vary, and all of a
/// mass or a stiffness if it reads a part. It is called once if there is such a key, and so only
/// the process's main thread may come here.
void add_unread_keys(const Study& study, const BridgeSample& mean, Scope& scope,
                     const ChangedKeys& changed);

}  // namespace viaduct::bridge
