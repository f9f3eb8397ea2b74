//! Pool certificates (`Shelley.Rules.Pool`).

use super::certificates::Step;
use super::lovelace;
use crate::ledger::{Pool, Rule};
use crate::tx::{PoolMetadata, PoolParams};
use crate::types::{Epoch, KeyHash};
use crate::wording::grouped;

const MAX_METADATA_HASH: usize = 32;

pub(super) fn register(
    Step {
        case,
        registry,
        found,
    }: &mut Step<'_, '_>,
    new: &PoolParams,
) {
    let (id, params) = (new.id, case.params);
    let what = format_args!("the reward account of pool {id:?}");
    case.check_network(found, Rule::PoolNetwork, new.reward_account.network, what);
    if let Some(PoolMetadata { hash, .. }) = &new.metadata {
        require!(
            found,
            hash.len() <= MAX_METADATA_HASH,
            PoolMetadataHash,
            "the metadata hash of pool {id:?} has {} bytes, but the limit is {MAX_METADATA_HASH}",
            hash.len()
        );
    }
    require!(
        found,
        new.cost >= params.min_pool_cost,
        PoolCostTooLow,
        "pool {id:?} has a cost of {}, but the minimum is {}",
        lovelace(new.cost),
        grouped(params.min_pool_cost)
    );

    let keeps_its_key = registry
        .pools
        .get(&id)
        .is_some_and(|pool| pool.params.vrf == new.vrf);
    if case.protocol() >= 11 && !keeps_its_key {
        let mut registered =
            (registry.pools.values()).flat_map(|pool| pool.pending.iter().chain([&pool.params]));
        if let Some(holder) = registered.find(|other| other.vrf == new.vrf) {
            refuse!(
                found,
                PoolVrfKeyInUse,
                "pool {id:?} needs a VRF key of its own, but pool {:?} has already registered {:?}",
                holder.id,
                new.vrf
            );
        }
    }

    if let Some(pool) = registry.pools.get_mut(&id) {
        (pool.pending, pool.retiring) = (Some(new.clone()), None);
    } else {
        let pool = Pool {
            params: new.clone(),
            pending: None,
            deposit: params.pool_deposit,
            retiring: None,
        };
        registry.pools.insert(id, pool);
    }
}

pub(super) fn retire(
    Step {
        case,
        registry,
        found,
    }: &mut Step<'_, '_>,
    id: KeyHash,
    epoch: Epoch,
) {
    let now = case.ledger.epoch();
    let latest = Epoch(now.0.saturating_add(case.params.pool_retire_max_epoch));
    require!(
        found,
        now < epoch && epoch <= latest,
        PoolRetirementEpoch,
        "pool {id:?} retires in {epoch}, but that must be after {now} and no later than {latest}"
    );
    match registry.pools.get_mut(&id) {
        Some(pool) => pool.retiring = Some(epoch),
        None => refuse!(
            found,
            PoolNotRegistered,
            "pool {id:?} retires, but is not registered"
        ),
    }
}
