<?php
// Installs the site in the working folder, and fills it with the JSON on standard input (see wordpress.js).

$seed = json_decode(stream_get_contents(STDIN), true);
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '127.0.0.1';
require 'wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install($seed['title'], 'ann', 'ann@example.test', false, '', $seed['password']);
wp_set_current_user(1);
kses_remove_filters();
wp_update_user(['ID' => 1, 'display_name' => 'Ann Archer', 'first_name' => 'Ann', 'last_name' => 'Archer']);
update_user_meta(1, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false], '_modified' => date('c')]);
foreach ($seed['options'] as $name => $value) update_option($name, $value);
foreach ($seed['users'] as $user) wp_insert_user($user + ['user_pass' => wp_generate_password()]);

$upload = wp_upload_bits('harvest.png', null, base64_decode($seed['image']));
$image = wp_insert_attachment(['import_id' => 100, 'post_title' => 'Harvest', 'post_mime_type' => 'image/png'], $upload['file']);
wp_update_attachment_metadata($image, wp_generate_attachment_metadata($image, $upload['file']));

foreach ($seed['posts'] as $post) {
    $post['post_content'] = str_replace('IMAGE_URL', $upload['url'], $post['post_content']);
    if (isset($post['category'])) $post['post_category'] = [wp_create_category($post['category'])];
    wp_insert_post(wp_slash($post));
}
foreach ($seed['comments'] as $comment) wp_insert_comment(wp_slash($comment));
