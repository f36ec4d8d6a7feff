//! The adapters that a store can name.

use shopwright_platform::Platform;

pub(crate) const PLATFORMS: &[Platform] = &[
    shopwright_feed::PLATFORM,
    shopwright_medusa::PLATFORM,
    shopwright_bitrix::PLATFORM,
    shopwright_dummyjson::PLATFORM,
    shopwright_demo::PLATFORM,
];
